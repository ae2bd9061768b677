# shellcheck shell=bash disable=SC2034 # The lists are for the scripts that source this.
# What the scripts share: Debian's packages by purpose, installing them, and building. Sourcing it
# sets $root to the top of the checkout. All messages go to standard error.

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")

# All of this is needed to configure, since the tests are part of the one build folder.
build_packages=(
    catch2 g++ libcli11-dev libfmt-dev libibverbs-dev libinih-dev libmicrohttpd-dev libncurses-dev libnl-3-dev
    librapidcheck-dev libsdbus-c++-bin libsdbus-c++-dev libsmartcols-dev libspdlog-dev
    libsystemd-dev meson ninja-build nlohmann-json3-dev pkgconf
)
# systemd is for busctl.
bus_packages=(dbus-daemon ibverbs-providers systemd)
guest_packages=(busybox-static cpio gcc iproute2 kmod libelf1 make xz-utils)
case $(uname -m) in
x86_64) guest_packages+=(qemu-system-x86) ;;
aarch64) guest_packages+=(qemu-system-arm) ;;
esac
python_packages=(gir1.2-glib-2.0 python3-gi python3-pytest)
test_packages=(
    "${bus_packages[@]}" "${guest_packages[@]}" "${python_packages[@]}"
    bash-completion ibverbs-utils infiniband-diags jq libglib2.0-bin prometheus prometheus-node-exporter tmux
)
service_test_packages=(
    build-essential dbus dbus-broker debhelper git libglib2.0-dev-bin lintian polkitd scdoc udev
)
fuzz_packages=(clang libclang-rt-14-dev)
lint_packages=(clang-format clang-tidy flake8 git mypy shellcheck)

say() {
    echo "${0##*/}: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Prints the comment at the top of the running script.
usage() {
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
}

is_debian_12() {
    grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release
}

# need PACKAGE...: on Debian 12, installs those that are missing. Elsewhere the names may differ, so it
# only tells them and leaves it to the build or the test to fail.
need() {
    local installed package missing=() sudo=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
    for package; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! is_debian_12; then
        say "this needs what Debian 12 calls: ${missing[*]}"
        return
    fi
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    say "installing ${missing[*]}"
    "${sudo[@]}" apt-get -qq update >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2

    # The tests want these programs, not the network services that Debian starts along with them.
    for package in "${missing[@]}"; do
        if [[ $package == prometheus* && -d /run/systemd/system ]]; then
            "${sudo[@]}" systemctl disable --now "$package.service" >&2
        fi
    done
}

# configure FOLDER [MESON_OPTION...]: the options also apply to a folder that exists.
configure() {
    local folder=$root/$1 log
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        log=$(meson setup "$@" "$folder" "$root" 2>&1) || die "$log"
    elif (($#)); then
        log=$(meson configure "$@" "$folder" 2>&1) || die "$log"
    fi
}

# build FOLDER [TARGET...]
build() {
    configure "$1"
    ninja -C "$root/$1" -j "$(nproc)" "${@:2}" >&2
}

# run_tests FOLDER [MESON_TEST_OPTION...]: the verdict is left to scripts/lib/summarise.
run_tests() {
    rm -f "$root/$1/meson-logs/testlog.json"
    meson test -C "$root/$1" --no-rebuild --print-errorlogs "${@:2}" || true
}
