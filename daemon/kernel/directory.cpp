#include "kernel/directory.hpp"

#include "base/text.hpp"
#include "kernel/sysfs_text.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <system_error>

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

namespace rdmad::kernel {
namespace {

constexpr size_t max_attribute_size = 4096;
constexpr size_t max_directory_entries = 65536;

FileDescriptor open_confined(const FileDescriptor& base, const std::string& path, int flags, uint64_t resolve)
{
    open_how how{.flags = static_cast<uint64_t>(flags), .resolve = resolve | RESOLVE_NO_MAGICLINKS};
    long fd = -1;
    // EAGAIN means that a rename anywhere on the host kept the kernel from vouching for a "..".
    for (int tries = 0; fd < 0 && tries < 16 && (tries == 0 || errno == EAGAIN); ++tries)
        fd = syscall(SYS_openat2, base.get(), path.c_str(), &how, sizeof how);
    return FileDescriptor{static_cast<int>(fd)};
}

} // namespace

std::optional<std::string> read_attribute(const FileDescriptor& file)
{
    std::array<char, max_attribute_size> buffer; // NOLINT(*-member-init): filled below
    const ssize_t size = file ? pread(file.get(), buffer.data(), buffer.size(), 0) : -1;
    if (size < 0)
        return std::nullopt;
    const std::string_view text{buffer.data(), static_cast<size_t>(size)};
    return std::string{text.substr(0, text.find_last_not_of(std::string_view{" \t\r\n\0", 5}) + 1)};
}

Directory Directory::root(const std::string& path, Links links)
{
    Directory directory;
    directory.fd_ =
        std::make_shared<FileDescriptor>(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    directory.path_from_root_ = ".";
    if (links == Links::stay_inside)
        directory.root_ = directory.fd_;
    if (!*directory.fd_)
        throw std::system_error(errno, std::generic_category(), "Cannot open " + printable(path));
    if (!directory.status("."))
        throw std::system_error(errno, std::generic_category(),
                                "Cannot look into " + printable(path) + " with openat2()");
    return directory;
}

FileDescriptor Directory::resolve(const std::string& path, int flags) const
{
    flags |= O_CLOEXEC;
    if (!root_)
        return FileDescriptor{openat(fd_->get(), path.c_str(), flags)};
    if (FileDescriptor file = open_confined(*fd_, path, flags, RESOLVE_BENEATH); file || errno != EXDEV)
        return file;
    return open_confined(*root_, path_from_root_ + "/" + path, flags, RESOLVE_IN_ROOT);
}

std::optional<Directory> Directory::open(const std::string& path) const
{
    FileDescriptor fd = resolve(path, O_PATH | O_DIRECTORY);
    if (!fd)
        return std::nullopt;
    Directory directory = *this;
    directory.fd_ = std::make_shared<FileDescriptor>(std::move(fd));
    directory.path_from_root_ += "/" + path;
    return directory;
}

FileDescriptor Directory::open_file(const std::string& path) const
{
    // A copy of /sys can hold anything, a FIFO included.
    return resolve(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
}

std::optional<std::string> Directory::read(const std::string& path) const
{
    return read_attribute(open_file(path));
}

std::string Directory::text(const std::string& path) const
{
    return printable(read(path).value_or(""));
}

std::string Directory::link_name(const std::string& path) const
{
    const FileDescriptor link = resolve(path, O_PATH | O_NOFOLLOW);
    std::array<char, PATH_MAX> target; // NOLINT(*-member-init): filled below
    const ssize_t size = link ? readlinkat(link.get(), "", target.data(), target.size()) : -1;
    return size <= 0 ? "" : printable(last_component({target.data(), static_cast<size_t>(size)}));
}

std::optional<std::vector<std::string>> Directory::list(const std::string& path) const
{
    FileDescriptor fd = resolve(path, O_RDONLY | O_DIRECTORY);
    const Handle<DIR, closedir> stream{fd ? fdopendir(fd.get()) : nullptr};
    if (!stream)
        return std::nullopt;
    fd.release();

    std::vector<std::string> names;
    while (const dirent* entry = readdir(stream.get())) { // NOLINT(concurrency-mt-unsafe): our own stream
        if (const std::string_view name = entry->d_name; name != "." && name != "..")
            names.emplace_back(name);
        if (names.size() > max_directory_entries) {
            errno = EFBIG;
            return std::nullopt;
        }
    }
    std::ranges::sort(names);
    return names;
}

std::optional<struct stat> Directory::status(const std::string& path) const
{
    const FileDescriptor fd = resolve(path, O_PATH);
    struct stat result {};
    if (!fd || fstat(fd.get(), &result) < 0)
        return std::nullopt;
    return result;
}

std::string Directory::path() const
{
    return "/proc/self/fd/" + std::to_string(fd_->get());
}

} // namespace rdmad::kernel
