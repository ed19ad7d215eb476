# shellcheck shell=bash
# Fetches Debian's packages for other systems, and leaves this system's own set-up as it is.

# What is built from them is kept here, outside the checkout.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/frameloop

packages+=([sources]='cmake dpkg-dev' [llvm]='llvm')
probes+=([dpkg-dev]='has_program dpkg-source' [llvm]='has_program llvm-dlltool')

# private_apt TYPE ARCHITECTURE ARG...: apt-get, on lists of its own. TYPE is deb or deb-src.
private_apt() {
    local type=$1 home=$cache/apt/$1-$2 site suite component
    local options=(-qq -o Dir::Etc::SourceList="$home/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$home/lists" -o Dir::Cache="$home/cache" -o APT::Sandbox::User=root
        -o APT::Architecture="$2" -o APT::Architectures="$2")
    shift 2
    if [[ ! -f $home/updated ]]; then
        mkdir -p "$home/lists/partial" "$home/cache/archives/partial"
        # shellcheck disable=SC2016 # These are apt's own variables.
        apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
            sort -u | while read -r site suite component; do
                [[ $site == */debian/ && $component == main ]] || continue
                echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $site $suite main"
            done >"$home/sources.list"
        apt-get "${options[@]}" update >&2 && touch "$home/updated"
    fi
    apt-get "${options[@]}" "$@" >&2
}

# debian_source PACKAGE: unpacks a source package unless that is done, and prints its folder.
debian_source() {
    local folder=$cache/sources/$1
    if [[ ! -d $folder/unpacked ]]; then
        rm -rf "$folder" && mkdir -p "$folder"
        (cd "$folder" && private_apt deb-src "$(dpkg --print-architecture)" source --download-only "$1" &&
            dpkg-source --no-check -x ./*.dsc unpacking >/dev/null && mv unpacking unpacked) ||
            fail "could not get the source of $1"
    fi
    echo "$folder/unpacked"
}

# build_source PACKAGE PREFIX [CMAKE_OPTION...]: installs it, again only if the options differ.
build_source() {
    local package=$1 prefix=$2 source log
    local stamp=$prefix/built/$package build=$prefix/building/$package
    shift 2
    [[ -f $stamp && $(<"$stamp") == "$*" ]] && return
    echo "$0: building $package in $prefix" >&2
    source=$(debian_source "$package") || exit
    rm -rf "$build"
    log=$({
        cmake -S "$source" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_INSTALL_PREFIX="$prefix" \
            -DCMAKE_INSTALL_LIBDIR=lib "$@" && ninja -C "$build" install
    } 2>&1) || fail "could not build $package:"$'\n'"$log"
    rm -rf "$build"
    mkdir -p "$prefix/built"
    echo "$*" >"$stamp"
}

# write_cross_file PREFIX SYSTEM CPU_FAMILY: Meson's description of a toolchain. Its programs come
# from standard input, and its libraries are those that pkg-config finds in the prefix.
write_cross_file() {
    cat >"$1/cross.new" <<END
[binaries]
pkgconfig = 'pkg-config'
$(cat)

[properties]
pkg_config_libdir = '$1/lib/pkgconfig'
# Only the tests need an emulator.
skip_sanity_check = true

[host_machine]
system = '$2'
cpu_family = '$3'
cpu = '$3'
endian = 'little'
END
    # Meson would set a build up again for a file that is newer.
    cmp -s "$1"/cross.{new,ini} || mv "$1"/cross.{new,ini}
}
