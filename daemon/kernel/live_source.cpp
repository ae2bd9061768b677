// The running kernel.

#include "base/text.hpp"
#include "kernel/live_reader.hpp"
#include "kernel/rtnetlink.hpp"

#include <system_error>

namespace rdmad::kernel {
namespace {

// Each open sysfs file costs the kernel a page.
constexpr long most_open_counter_files = 1024;
constexpr int max_dumps = 16;

class LiveSource : public Source {
public:
    bool is_live() const override { return true; }
    std::vector<Link> list_links() override { return dump_links(); }

    Listing list_devices() override
    {
        // An nldev socket would load ib_core, or pin it for a moment, so sysfs is asked first.
        const auto names = sys_.list("class/infiniband");
        if (!names && errno != ENOENT)
            throw std::system_error(errno, std::generic_category(), "/sys/class/infiniband");
        if (!names) {
            last_.netns_mode = NetnsMode::unknown;
            last_.devices.clear();
        } else if (names->empty() && last_.netns_mode != NetnsMode::unknown) {
            last_.devices.clear();
        } else {
            ask_nldev();
        }
        return last_;
    }

    std::unique_ptr<DeviceReader> open(DeviceIndex index) override
    {
        auto core = core_.lock();
        if (!core)
            core_ = core = std::make_shared<RdmaCore>();
        return std::make_unique<LiveReader>(std::move(core), sys_, commons_, index);
    }

private:
    void ask_nldev()
    {
        Nldev nldev;
        const NldevSystem system = nldev.system();
        Listing listing{.kernel_events = system.monitor, .netns_mode = system.netns_mode};
        // A dump resumes by position, so it skips a device when an earlier one goes. That earlier one is
        // then in this dump but not in the next: dump until one lacks nothing that the one before had.
        std::map<DeviceIndex, std::string> before;
        for (int dumps = 1;; ++dumps) {
            for (const NldevDevice& device : nldev.devices())
                listing.devices.emplace(device.index, printable(device.raw_name));
            const bool keeps_all = std::ranges::all_of(
                before, [&](const auto& each) { return listing.devices.contains(each.first); });
            if (dumps > 1 && keeps_all)
                break;
            if (dumps == max_dumps)
                throw std::system_error(EAGAIN, std::generic_category(), "devices keep disappearing");
            before = std::exchange(listing.devices, {});
        }
        last_ = std::move(listing);
    }

    Directory sys_ = Directory::root("/sys", Directory::Links::follow);
    std::shared_ptr<CounterCommons> commons_ = std::make_shared<CounterCommons>(most_open_counter_files);
    std::weak_ptr<RdmaCore> core_;
    Listing last_;
};

} // namespace

std::shared_ptr<Source> make_live_source()
{
    return std::make_shared<LiveSource>();
}

} // namespace rdmad::kernel
