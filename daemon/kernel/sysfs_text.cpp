#include "kernel/sysfs_text.hpp"

#include "base/text.hpp"

#include <cmath>

namespace rdmad::kernel {
namespace {

std::optional<uint32_t> thousandfold(std::string_view text)
{
    const auto value = parse_decimal(text);
    if (!value || *value < 0 || *value > 1e6)
        return std::nullopt;
    return static_cast<uint32_t>(std::lround(*value * 1000));
}

} // namespace

std::string_view last_component(std::string_view path)
{
    while (path.ends_with('/'))
        path.remove_suffix(1);
    return path.substr(path.rfind('/') + 1);
}

std::string_view field_of(std::string_view fields, char separator, std::string_view key)
{
    for (const std::string_view field : split(fields, {&separator, 1}))
        if (field.size() > key.size() && field.starts_with(key) && field[key.size()] == '=')
            return field.substr(key.size() + 1);
    return {};
}

std::optional<uint32_t> parse_leading_number(std::string_view text)
{
    text = trim(text.substr(0, text.find(':')));
    return text.starts_with("0x") ? parse_number<uint32_t>(text.substr(2), 16) : parse_number<uint32_t>(text);
}

std::optional<Rate> parse_rate(std::string_view text)
{
    const auto words = split(text, " ()");
    const auto mbps = words.size() >= 2 && words[1] == "Gb/sec" ? thousandfold(words[0]) : std::nullopt;
    if (!mbps)
        return std::nullopt;
    Rate rate{.mbps = *mbps};
    if (words.size() >= 3 && words[2].ends_with('X'))
        rate.lanes = parse_number<uint32_t>(words[2].substr(0, words[2].size() - 1));
    // Older kernels leave SDR out.
    if (words.size() >= 3)
        rate.speed = words.size() == 3 ? Speed::sdr
                                       : from_name(to_lower(words[3]), Speed::xdr).value_or(Speed::unknown);
    return rate;
}

LinkLayer parse_link_layer(std::string_view text)
{
    return from_name(to_lower(text), LinkLayer::ethernet).value_or(LinkLayer::unknown);
}

GidType parse_gid_type(std::string_view text, LinkLayer link_layer)
{
    if (text == "RoCE v2")
        return GidType::roce_v2;
    if (text == "IB/RoCE v1" || text == "RoCE v1")
        return link_layer == LinkLayer::ethernet ? GidType::roce_v1 : GidType::ib;
    return GidType::unknown;
}

std::optional<uint32_t> parse_pcie_speed(std::string_view text)
{
    const auto words = split(text, " ");
    return words.size() >= 2 && words[1] == "GT/s" ? thousandfold(words[0]) : std::nullopt;
}

std::vector<uint8_t> parse_hardware_address(std::string_view text)
{
    std::vector<uint8_t> address;
    for (const std::string_view digits : split(text, ":")) {
        const auto byte = parse_number<uint8_t>(digits, 16);
        if (!byte)
            return {};
        address.push_back(*byte);
    }
    return address;
}

bool is_pci_address(std::string_view text)
{
    const auto parts = split(text, ":.");
    return parts.size() == 4 && text.size() >= 12 && text[text.size() - 2] == '.' &&
           std::ranges::all_of(
               parts, [](std::string_view part) { return parse_number<uint32_t>(part, 16).has_value(); });
}

} // namespace rdmad::kernel
