#include "catch.hpp"
#include "kernel/tree_watch.hpp"

#include <fstream>

namespace rdmad::kernel {
namespace {

namespace fs = std::filesystem;

// On tmpfs, whatever the tests' own file system is.
struct Tree {
    Tree() { fs::create_directories(root / "ports/1/counters"); }
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() { fs::remove_all(root); }

    void write(const char* file) const { std::ofstream{root / file} << "1\n"; }

    fs::path root = "/dev/shm/rdmad-tree-watch-" + std::to_string(getpid());
};

TEST_CASE("each edit of a tree is noticed once, but no read and no counter")
{
    const Tree tree;
    tree.write("ports/1/state");
    TreeWatch watch{tree.root};
    const auto noticed_once = [&] { return watch.may_have_changed() && !watch.may_have_changed(); };
    CHECK(noticed_once());

    CHECK(std::ifstream{tree.root / "ports/1/state"}.get() == '1');
    tree.write("ports/1/counters/symbol_error");
    CHECK_FALSE(watch.may_have_changed());

    tree.write("ports/1/state");
    CHECK(noticed_once());
    fs::create_directories(tree.root / "ports/2/gids");
    CHECK(noticed_once());
    tree.write("ports/2/gids/0");
    CHECK(noticed_once());
    fs::create_directory_symlink("..", tree.root / "ports/up");
    CHECK(noticed_once());
    fs::rename(tree.root / "ports/2", tree.root / "ports/3");
    CHECK(noticed_once());
    fs::remove(tree.root / "ports/3/gids/0");
    CHECK(noticed_once());
}

TEST_CASE("a tree whose files change without events is never taken for unchanged")
{
    TreeWatch watch{"/proc/sys/kernel"};
    CHECK(watch.may_have_changed());
    CHECK(watch.may_have_changed());
}

} // namespace
} // namespace rdmad::kernel
