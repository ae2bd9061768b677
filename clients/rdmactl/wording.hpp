#pragma once

// Values as text. What is unknown gives the empty string.

#include "proxy/records.hpp"

namespace rdmad::client {

template <typename T>
std::string number_text(const std::optional<T>& value, const char* suffix = "")
{
    return value ? std::to_string(*value) + suffix : "";
}

std::string_view or_dash(std::string_view text);
const char* yes_no(bool value);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
// "1 port", "2 ports".
std::string count_text(size_t count, std::string_view noun);
// "2.5 Gb/s".
std::string rate_text(std::optional<double> mbps);
// Three digits and an SI prefix: "12.3M".
std::string short_number(std::optional<double> value);
// "init (link-up)".
std::string state_text(const Port& port);
// The sentence, with what was seen, what was expected and the likely cause.
std::string finding_text(const Finding& finding);
// Why a port is not active, from its state alone.
Finding explain_inactive(const Port& port);
// The IPv4 address in a GID, if it maps one.
std::string ipv4_of(const Gid& gid);
// Empty if the process is gone.
std::string process_name(std::optional<uint32_t> pid);

} // namespace rdmad::client
