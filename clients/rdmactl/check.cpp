#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

using Findings = std::vector<Finding>;

CheckStatus status_of(const Finding& finding)
{
    return finding.severity == "critical" ? CheckStatus::critical : CheckStatus::warning;
}

void add(Findings& findings, const PortView& view, Finding finding)
{
    finding.device = view.device->name;
    finding.port = view.port->number;
    findings.push_back(std::move(finding));
}

// A name asks for an active port. If it has one, its other ports may be unused.
std::set<ObjectPath> required_ports(const Selection& selection)
{
    std::set<ObjectPath> required;
    for (const Paths& paths : selection.matches)
        if (std::ranges::none_of(paths, [&](const ObjectPath& path) {
                const auto view = selection.inventory.find_port(path);
                return view && view->port->is_active();
            }))
            required.insert(paths.begin(), paths.end());
    return required;
}

// The daemon gives a port time to come up; a job that is about to start cannot.
Findings health_of(const Port& port, bool required)
{
    Findings findings = port.health_reasons;
    const bool coming_up = port.state == "init" || port.state == "armed";
    if (port.is_active() || !(required || coming_up))
        return findings;

    auto state = std::ranges::find_if(findings, [](const Finding& finding) {
        return finding.code == "port-down" || finding.code == "stuck-in-init";
    });
    if (state == findings.end()) {
        state = findings.insert(findings.begin(), explain_inactive(port));
        state->severity = "warning";
    }
    if (required)
        state->severity = "critical";
    return findings;
}

Findings missed_expectations(const PortView& view, const CheckOptions& options)
{
    const Port& port = *view.port;
    Findings findings;
    const auto miss = [&](const char* code, const char* text, const std::string& seen,
                          const std::string& expected, const char* cause) {
        add(findings, view, {code, text, "critical", seen, expected, cause});
    };
    if (options.rate_gbps && port.rate_mbps.value_or(0) < std::round(*options.rate_gbps * 1000))
        miss("rate-too-low", "The rate is too low.", rate_text(port.rate_mbps),
             rate_text(*options.rate_gbps * 1000),
             "the cable or the switch port is slower, or the link trained down");
    if (!options.link_layer.empty() && port.link_layer != options.link_layer)
        miss("wrong-link-layer", "The link layer is wrong.", port.link_layer, options.link_layer,
             "the adapter's port type is set differently");
    if (!options.firmware.empty() && view.device->firmware_version != options.firmware)
        miss("wrong-firmware", "The firmware version is wrong.", view.device->firmware_version,
             options.firmware, "an update is missing, or the adapter has not been reset since");
    if (options.mtu && port.mtu_bytes.value_or(0) < *options.mtu)
        miss("mtu-too-small", "The MTU is too small.", number_text(port.mtu_bytes), number_text(options.mtu),
             port.link_layer == "ethernet" ? "the netdev's MTU leaves no room for it"
                                           : "the switch or the subnet manager limits it");
    return findings;
}

struct Verdict {
    Findings findings;
    size_t active_ports = 0;
};

Verdict judge(const Selection& selection, const CheckOptions& options)
{
    const Inventory& inventory = selection.inventory;
    Findings findings;
    std::ranges::copy_if(inventory.manager.health_reasons, std::back_inserter(findings),
                         [](const Finding& finding) { return !finding.port; });
    for (const std::string& name : selection.unmatched)
        findings.push_back({"port-missing", "No RDMA device, port or netdev has this name.", "critical",
                            "none", name,
                            "its driver is not loaded, it was renamed, or it fell off the PCIe bus"});
    for (const DeviceView& view : inventory.sorted_devices())
        if (view.ports.empty())
            findings.push_back({.code = "no-ports",
                                .text = "The device has no port that can be read.",
                                .severity = selection.matches.empty() ? "warning" : "critical",
                                .seen = "no port",
                                .expected = "a port",
                                .cause = "a firmware or driver failure; see the kernel log",
                                .device = view.device->name});

    const std::set<ObjectPath> required = required_ports(selection);
    Findings misses;
    size_t active = 0;
    size_t suitable = 0;
    for (const PortView& view : inventory.sorted_ports()) {
        for (Finding& finding : health_of(*view.port, required.contains(*view.path)))
            add(findings, view, std::move(finding));
        if (!view.port->is_active())
            continue;
        const Findings missed = missed_expectations(view, options);
        misses.insert(misses.end(), missed.begin(), missed.end());
        ++active;
        suitable += missed.empty() ? 1 : 0;
    }

    // With a count, ports beyond it may differ: a storage link beside the fabric, say.
    if (options.count == 0 || suitable < options.count)
        findings.insert(findings.end(), misses.begin(), misses.end());
    if (suitable < options.count)
        findings.push_back({"too-few-ports", "Too few active ports meet the expectations.", "critical",
                            std::to_string(suitable), std::to_string(options.count),
                            "an adapter is missing, or a link is down or not as expected"});
    else if (active == 0 && selection.matches.empty())
        findings.push_back({"no-active-port", "No port is active.", "critical",
                            fmt::format("0 of {}", count_text(inventory.ports.size(), "port")), "at least 1",
                            inventory.ports.empty() ? "no adapter, or its driver is not loaded"
                                                    : "no link, or no subnet manager"});

    std::ranges::stable_sort(findings, std::greater{}, status_of);
    return {std::move(findings), active};
}

void print_text(const Verdict& verdict)
{
    if (verdict.findings.empty())
        fmt::print("OK: {}\n", count_text(verdict.active_ports, "active port"));
    for (const Finding& finding : verdict.findings) {
        const std::string subject = finding.port ? port_name(finding.device, *finding.port) : finding.device;
        fmt::print("{}: {}{}\n", status_of(finding) == CheckStatus::critical ? "CRITICAL" : "WARNING",
                   subject.empty() ? "" : subject + ": ", finding_text(finding));
    }
}

} // namespace

int check(const Invocation& invocation, const CheckOptions& options)
{
    Bus bus{invocation.bus};
    const Verdict verdict = judge(select_existing(bus, invocation.names), options);
    const bool fine = verdict.findings.empty();
    if (invocation.json)
        Json::object()
            .set("status", fine ? "ok" : verdict.findings.front().severity)
            .set("active_ports", verdict.active_ports)
            .set("findings", verdict.findings)
            .print();
    else
        print_text(verdict);
    return static_cast<int>(fine ? CheckStatus::ok : status_of(verdict.findings.front()));
}

} // namespace rdmad::client
