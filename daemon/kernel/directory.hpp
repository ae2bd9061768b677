#pragma once

#include "base/handle.hpp"

#include <optional>
#include <string>
#include <vector>

#include <sys/stat.h>

namespace rdmad::kernel {

// A sysfs attribute, without its trailing white space. On failure, errno says why.
std::optional<std::string> read_attribute(const FileDescriptor& file);

// An open directory of /sys or of a copy of it. It follows renames, and does not hold up a device's
// removal. On failure, errno says why.
class Directory {
public:
    enum class Links : uint8_t { follow, stay_inside };

    // Throws.
    static Directory root(const std::string& path, Links links);

    std::optional<Directory> open(const std::string& path) const;
    FileDescriptor open_file(const std::string& path) const;
    std::optional<std::string> read(const std::string& path) const;
    // Printable; empty if it cannot be read.
    std::string text(const std::string& path) const;
    // The last component of a link's target, printable; empty if it is no link.
    std::string link_name(const std::string& path) const;
    // Sorted.
    std::optional<std::vector<std::string>> list(const std::string& path) const;
    std::optional<struct stat> status(const std::string& path) const;
    // For calls that take no descriptor. It holds as long as this object does.
    std::string path() const;

private:
    Directory() = default;
    FileDescriptor resolve(const std::string& path, int flags) const;

    std::shared_ptr<const FileDescriptor> fd_;
    // Set if links must stay inside it.
    std::shared_ptr<const FileDescriptor> root_;
    std::string path_from_root_;
};

} // namespace rdmad::kernel
