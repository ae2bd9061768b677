#include "rdmactl/wording.hpp"

#include "base/text.hpp"

#include <fstream>

#include <fmt/format.h>

namespace rdmad::client {
namespace {

const char* likely_cause(const Port& port)
{
    if (port.state == "init")
        return "no subnet manager is running on this fabric";
    if (port.state == "armed")
        return "the subnet manager has not finished setting the port up";
    if (port.state.empty())
        return "the port cannot be read";
    if (port.link_layer == "ethernet")
        return "its netdev is down or has no carrier";
    if (port.physical_state == "disabled")
        return "the port has been disabled";
    return "no cable, or the other end is off";
}

} // namespace

std::string_view or_dash(std::string_view text)
{
    return text.empty() ? "-" : text;
}

const char* yes_no(bool value)
{
    return value ? "yes" : "no";
}

std::string join(const std::vector<std::string>& parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}

std::string count_text(size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string rate_text(std::optional<double> mbps)
{
    return mbps ? fmt::format("{:g} Gb/s", *mbps / 1000) : "";
}

std::string short_number(std::optional<double> value)
{
    if (!value)
        return "";
    double scaled = *value;
    for (const char* prefix : {"", "k", "M", "G", "T", "P"}) {
        if (scaled < 999.5)
            return fmt::format("{:.3g}{}", scaled, prefix);
        scaled /= 1000;
    }
    return fmt::format("{:.3g}E", scaled);
}

std::string state_text(const Port& port)
{
    return port.physical_state.empty()
               ? std::string{port.state}
               : fmt::format("{} ({})", or_dash(port.state), or_dash(port.physical_state));
}

std::string finding_text(const Finding& finding)
{
    std::string text = finding.text;
    if (!finding.seen.empty() || !finding.expected.empty())
        text += fmt::format(" Seen: {}. Expected: {}.", or_dash(finding.seen), or_dash(finding.expected));
    if (!finding.cause.empty())
        text += fmt::format(" Likely cause: {}.", finding.cause);
    return text;
}

Finding explain_inactive(const Port& port)
{
    return {.code = "port-not-active",
            .text = "The port is not active.",
            .seen = state_text(port),
            .expected = "active",
            .cause = likely_cause(port)};
}

std::string ipv4_of(const Gid& gid)
{
    constexpr std::string_view mapped = "::ffff:";
    const bool is_mapped = gid.gid.starts_with(mapped) && gid.gid.find('.') != std::string::npos;
    return is_mapped ? gid.gid.substr(mapped.size()) : "";
}

std::string process_name(std::optional<uint32_t> pid)
{
    std::string name;
    if (pid)
        std::getline(std::ifstream{fmt::format("/proc/{}/comm", *pid)}, name, '\0');
    if (name.ends_with('\n'))
        name.pop_back();
    return printable(name);
}

} // namespace rdmad::client
