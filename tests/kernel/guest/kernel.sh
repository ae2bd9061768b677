# shellcheck shell=bash
# Keeps a Debian kernel, its headers and modules built for it in a cache. Installs nothing, and so
# needs no privileges. Sourced by in-guest.

# apt with lists of our own: the system's may be missing or stale, and only root can update them.
private_apt() {
    local tool=$1
    shift
    "$tool" -qq -o "Dir::State::lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" \
        -o "APT::Sandbox::User=$(id -un)" "$@"
}

# dependencies PACKAGE PATTERN
dependencies() {
    private_apt apt-cache depends "$1" 2>/dev/null | awk -v pattern="$2" '$1 ~ /Depends:/ && $2 ~ pattern {print $2}'
}

# The distribution's own series has no metapackage under its number.
latest_release() {
    local series=$1 architecture metapackage image
    architecture=$(dpkg --print-architecture)
    for metapackage in "linux-image-$series-$architecture" "linux-image-$architecture"; do
        image=$(dependencies "$metapackage" "^linux-image-${series}[.]" | head -n 1) || true
        [[ -z $image ]] || break
    done
    echo "${image#linux-image-}"
}

# All of the initrd but its init: busybox, and the modules that mount the host's files.
pack_initrd() {
    local release=$1 order=10 module
    mkdir -p initrd/{bin,modules}
    cp "$(command -v busybox)" initrd/bin/
    for module in $(modprobe -d . -S "$release" --show-depends -a virtio_pci virtio_console 9pnet_virtio 9p overlay |
        awk '$1 == "insmod" && !seen[$2]++ {print $2}'); do
        order=$((order + 1))
        xzcat -f "$module" >"initrd/modules/$order.ko"
    done
    (cd initrd && find . | cpio --quiet -o -H newc) >initrd.cpio
    rm -r initrd
}

# fetch_kernel SERIES DIRECTORY
fetch_kernel() (
    local series=$1 directory=$2 release headers package
    ! ldd "$(command -v busybox)" &>/dev/null || cannot_run "busybox is not statically linked"
    echo "in-guest: unpacking Debian's Linux $series into $directory"
    rm -rf "$directory"
    mkdir -p "$directory"/apt/{lists,archives}/partial
    cd "$directory" || exit

    private_apt apt-get update 2>apt/log || cannot_run "cannot get the package lists: $(tail -n 1 apt/log)"
    release=$(latest_release "$series")
    [[ -n $release ]] || cannot_run "this distribution has no Debian package of Linux $series"
    mapfile -t headers < <(dependencies "linux-headers-$release" '^linux-(headers|kbuild)-')
    private_apt apt-get download "linux-image-$release" "linux-headers-$release" "${headers[@]}" ||
        cannot_run "cannot download Linux $release"
    for package in ./*.deb; do
        dpkg -x "$package" .
    done
    rm -r ./*.deb apt

    sed -i "s| /usr/src/| $directory/usr/src/|" "usr/src/linux-headers-$release/Makefile"
    depmod -b . "$release"
    pack_initrd "$release"
    echo "$release" >release
)

# build_module KERNEL_DIRECTORY SOURCE_DIRECTORY: prints the path of the module.
# Before Linux 6.13 kbuild writes beside the source, so this builds a copy, one for each version.
build_module() {
    local kernel=$1 name=${2##*/} sources=("$2"/Kbuild "$2"/*.[ch]) build
    build=$kernel/$name-$(cat "${sources[@]}" | sha256sum | cut -c 1-16)
    if [[ ! -f $build/$name.ko ]]; then
        mkdir -p "$build"
        cp "${sources[@]}" "$build/"
        make -s -j2 -C "$kernel/usr/src/linux-headers-$(<"$kernel/release")" M="$build" \
            CONFIG_DEBUG_INFO_BTF_MODULES= modules >&2 || return
    fi
    echo "$build/$name.ko"
}
