#include "model/device.hpp"

#include <fmt/core.h>

namespace rdmad {
namespace {

// IB_UVERBS_DEVICE_* in rdma/ib_user_verbs.h.
constexpr std::array<std::pair<unsigned, std::string_view>, 27> capabilities{{
    {0, "resize-max-wr"},
    {1, "bad-pkey-cntr"},
    {2, "bad-qkey-cntr"},
    {3, "raw-multi"},
    {4, "auto-path-mig"},
    {5, "change-phy-port"},
    {6, "ud-av-port-enforce"},
    {7, "curr-qp-state-mod"},
    {8, "shutdown-port"},
    {10, "port-active-event"},
    {11, "sys-image-guid"},
    {12, "rc-rnr-nak-gen"},
    {13, "srq-resize"},
    {14, "n-notify-cq"},
    {17, "mem-window"},
    {18, "ud-ip-csum"},
    {20, "xrc"},
    {21, "mem-mgt-extensions"},
    {23, "mem-window-type-2a"},
    {24, "mem-window-type-2b"},
    {25, "rc-ip-csum"},
    {26, "raw-ip-csum"},
    {29, "managed-flow-steering"},
    {34, "raw-scatter-fcs"},
    {36, "pci-write-end-padding"},
    {38, "flush-global"},
    {39, "flush-persistent"},
}};

} // namespace

std::vector<std::string> capability_names(uint64_t flags)
{
    std::vector<std::string> names;
    for (unsigned bit = 0; bit < 64; ++bit) {
        if ((flags >> bit & 1) == 0)
            continue;
        const auto* known =
            std::ranges::find(capabilities, bit, [](const auto& entry) { return entry.first; });
        names.push_back(known != capabilities.end() ? std::string{known->second}
                                                    : fmt::format("bit-{}", bit));
    }
    return names;
}

} // namespace rdmad
