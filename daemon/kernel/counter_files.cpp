#include "kernel/counter_files.hpp"

#include "base/text.hpp"

#include <system_error>

namespace rdmad::kernel {
namespace {

// Timestamps are coarse, so a directory that changed this lately can change again unnoticed.
constexpr time_t settling_seconds = 1;

} // namespace

void CounterFiles::forget()
{
    allowance_ +=
        std::ranges::count_if(files_, [](const File& file) { return static_cast<bool>(file.kept); });
    files_.clear();
}

void CounterFiles::rescan(const Directory& device)
{
    const auto status = device.status(path_);
    if (!status) {
        listed_ = errno == ENOENT;
        listed_version_ = {};
        return forget();
    }
    const std::tuple version{status->st_ino, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    if (listed_ && version == listed_version_)
        return;

    const auto names = device.list(path_);
    listed_ = names.has_value();
    listed_version_ =
        time(nullptr) > status->st_ctim.tv_sec + settling_seconds ? version : decltype(version){};
    forget();
    for (const std::string& name : names.value_or(std::vector<std::string>{}))
        if (name != "lifespan")
            files_.push_back({.raw_name = name, .name = printable(name)});
    // Last, so that they are the nearest to the time of the sample.
    std::stable_partition(files_.begin(), files_.end(), [](const File& file) {
        return !file.name.ends_with("_data") && !file.name.ends_with("_packets");
    });
}

void CounterFiles::read(const Directory& device, File& file, Time time)
{
    FileDescriptor fd = file.kept ? FileDescriptor{} : device.open_file(path_ + "/" + file.raw_name);
    const auto text = read_attribute(file.kept ? file.kept : fd);
    if (!text) {
        file.error = errno;
        return file.backoff.fail(time);
    }
    // Anything but a number, such as "N/A (no PMA)", means that there is no such counter.
    file.value = parse_number<uint64_t>(trim(*text));
    file.backoff.succeed();
    if (fd && allowance_.fetch_sub(1) > 0)
        file.kept = std::move(fd);
    else if (fd)
        ++allowance_;
}

void CounterFiles::read(const Directory& device, bool may_change, const std::function<void()>& on_progress)
{
    if (may_change || !listed_)
        rescan(device);
    const Time time = files_.empty() ? Time{} : now();
    for (File& file : files_) {
        file.value.reset();
        if (file.backoff.allows(time))
            read(device, file, time);
        on_progress();
    }
}

std::string CounterFiles::error() const
{
    const bool all_fail =
        std::ranges::all_of(files_, [](const File& file) { return file.backoff.confirmed(); });
    return all_fail && !files_.empty() ? std::generic_category().message(files_.front().error) : "";
}

} // namespace rdmad::kernel
