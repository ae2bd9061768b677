#pragma once

#include "base/backoff.hpp"
#include "kernel/directory.hpp"

#include <atomic>
#include <functional>

namespace rdmad::kernel {

// How many more counter files may stay open, which makes reading them several times cheaper.
using FileAllowance = std::atomic<long>;

// A directory with one counter in each file.
class CounterFiles {
public:
    struct File {
        std::string raw_name;
        std::string name;
        std::optional<uint64_t> value;
        // Each failing read can log a line in the kernel.
        Backoff backoff;
        int error = 0;
        FileDescriptor kept;
    };

    CounterFiles(std::string path, FileAllowance& allowance) : path_(std::move(path)), allowance_(allowance)
    {
    }
    CounterFiles(const CounterFiles&) = delete;
    CounterFiles& operator=(const CounterFiles&) = delete;
    ~CounterFiles() { forget(); }

    // A copy of /sys can be edited; the real one keeps its files.
    void read(const Directory& device, bool may_change, const std::function<void()>& on_progress);
    const std::vector<File>& files() const { return files_; }
    // Why no file can be read; empty if one can, or if there are none.
    std::string error() const;

private:
    void rescan(const Directory& device);
    void read(const Directory& device, File& file, Time time);
    void forget();

    std::string path_;
    FileAllowance& allowance_;
    std::vector<File> files_;
    bool listed_ = false;
    std::tuple<ino_t, time_t, long> listed_version_;
};

} // namespace rdmad::kernel
