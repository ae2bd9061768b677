#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <fmt/core.h>

namespace rdmad::client {
namespace {

void explain(const GidChoice& choice)
{
    fmt::print("GID:     {}\nType:    {}\nNetdev:  {}\nReason:  {}\n", choice.gid, or_dash(choice.type),
               or_dash(choice.netdev), choice.reason);
    fmt::print("NCCL:    {}\nUCX:     {}\n", or_dash(number_text(choice.nccl_index)),
               or_dash(number_text(choice.ucx_index)));
    for (const Finding& warning : choice.warnings)
        fmt::print("Warning: {}\n", finding_text(warning));
}

} // namespace

int gid(const Invocation& invocation, const GidOptions& options)
{
    Bus bus{invocation.bus};
    const std::string& name = invocation.names.front();
    const auto choice =
        ask<GidChoice>(bus, calls::select_gid(bus, select_one_port(bus, name), options.filter));

    if (invocation.json)
        Json(choice).print();
    if (!choice.index)
        throw std::runtime_error{fmt::format("no GID for {}: {}", name, choice.reason)};
    if (!invocation.json) {
        fmt::print("{}\n", *choice.index);
        if (options.explain)
            explain(choice);
    }
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
