#include "scrape.hpp"

#include "base/handle.hpp"
#include "base/text.hpp"
#include "system.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <netinet/in.h>
#include <sys/socket.h>

namespace rdmad::probe {
namespace {

std::string fetch_metrics(uint16_t tcp_port)
{
    const FileDescriptor server(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
    const sockaddr_in address{AF_INET, htons(tcp_port), {htonl(INADDR_LOOPBACK)}};
    checked(::connect(server.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");

    constexpr std::string_view request = "GET /metrics HTTP/1.0\r\n\r\n";
    checked(::write(server.get(), request.data(), request.size()), "request");

    std::string response;
    std::array<char, 65536> chunk{};
    while (const auto size = checked(::read(server.get(), chunk.data(), chunk.size()), "response"))
        response.append(chunk.data(), static_cast<size_t>(size));
    return response;
}

void report_contents(std::string_view response, const std::string& age_metric)
{
    const auto status = response.substr(0, response.find('\r'));
    if (!status.ends_with("200 OK"))
        throw std::runtime_error("the scrape failed: " + std::string(status));

    unsigned samples = 0;
    std::optional<double> age;
    for (const auto line : split(response.substr(response.find("\r\n\r\n")), "\r\n")) {
        if (line.starts_with('#'))
            continue;
        ++samples;
        if (line.starts_with(age_metric + '{'))
            age = std::max(age, parse_decimal(line.substr(line.rfind(' ') + 1)));
    }
    report("samples", samples);
    if (age)
        report("age", *age * 1e6);
}

} // namespace

void time_scrapes(const Schedule& schedule, uint16_t tcp_port, const std::string& age_metric)
{
    repeat(schedule, [&] {
        std::string response;
        const auto span = time_of([&] { response = fetch_metrics(tcp_port); });
        report_contents(response, age_metric);
        return span;
    });
}

} // namespace rdmad::probe
