# shellcheck shell=bash
# The steps of ./run, which sets $root. Each does nothing when its result exists, and puts that result in place
# only when it is whole, so that set-up can be interrupted and run again.

# shellcheck source=scripts/debian.sh
source "${root:?}/scripts/debian.sh"

build=$root/build/release
deps=$root/.deps
scratch=$root/build/setup
oldest_vkd3d=2.1

say() { echo "run: $*" >&2; }

die() {
    say "$@"
    exit 1
}

# prepare TARGET [LIST...]: installs the packages of packages.txt and of the other lists, and builds the target.
prepare() {
    local target=$1
    shift
    mkdir -p "$root/build"
    {
        if ! flock --nonblock 9; then
            say "waiting for another ./run in this checkout"
            flock 9
        fi
        # Compilers may start servers, which must not inherit the lock.
        {
            rm -rf "$scratch"
            install_packages packages.txt "$@"
            provide_vkd3d
            provide_cpu_driver
            rm -rf "$scratch"
            build_target "$target"
        } 9>&-
    } 9>"$root/build/lock" >&2 </dev/null
}

# install_packages LIST...: the lists are files under scripts/.
install_packages() {
    local wanted missing as_root=()
    mapfile -t wanted < <(cd "$root/scripts" && grep -hvE '^\s*(#|$)' "$@" | LC_ALL=C sort -u)
    if ! command -v apt-get >/dev/null; then
        [[ -f $build/build.ninja ]] || say "this system has no apt: install its equivalents of ${wanted[*]}"
        return
    fi
    mapfile -t missing < <(missing_packages "${wanted[@]}")
    [[ ${#missing[@]} -gt 0 ]] || return 0

    if [[ $EUID -ne 0 ]]; then
        command -v sudo >/dev/null || die "there is no sudo. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    as_root+=(env DEBIAN_FRONTEND=noninteractive)
    # apt refuses to go on until an installation that was interrupted has been finished.
    [[ -z $(ls -A /var/lib/dpkg/updates) ]] || "${as_root[@]}" dpkg --configure --pending
    "${as_root[@]}" apt-get -qq update || say "some package lists could not be updated"
    "${as_root[@]}" apt-get -qq -oDPkg::Lock::Timeout=600 install --no-install-recommends --no-remove "${missing[@]}"
}

# keep NAME: moves a finished folder from $scratch to $deps.
keep() {
    mkdir -p "$deps"
    rm -rf "${deps:?}/$1"
    mv "$scratch/$1" "$deps/$1"
}

provide_vkd3d() {
    [[ ! -f $deps/vkd3d/lib/libtessera_vkd3d.so ]] || return 0
    ! pkg-config --atleast-version="$oldest_vkd3d" libvkd3d libvkd3d-utils || return 0
    if [[ $(os_release ID) == debian ]]; then
        unpack_vkd3d
    else
        compile_vkd3d
    fi
    link_vkd3d
    keep vkd3d
}

unpack_vkd3d() {
    say "fetching vkd3d from Debian forky into $deps/vkd3d; the system's packages stay as they are"
    local files=$scratch/vkd3d-files
    unpack_packages "$files" forky libvkd3d-dev libvkd3d-headers
    mkdir -p "$scratch"/vkd3d/{include,lib}
    cp -r "$files/usr/include/vkd3d" "$scratch/vkd3d/include"
    cp "$files"/usr/lib/*/libvkd3d*.a "$scratch/vkd3d/lib"
}

# Makes one shared library of the three archives, under a name that no older vkd3d of the system has.
link_vkd3d() {
    local folder=$scratch/vkd3d/lib archive symbol renames=(--redefine-sym __isoc23_sscanf=__isoc99_sscanf)
    # Debian's were built against a newer glibc, which gives its parsing functions new names.
    for symbol in strtol strtoul strtoll strtoull; do renames+=(--redefine-sym "__isoc23_$symbol=$symbol"); done
    for symbol in stdin stdout stderr program_invocation_name; do renames+=(--redefine-sym "$symbol=vkd3dCopy_$symbol"); done
    for archive in "$folder"/*.a; do objcopy "${renames[@]}" "$archive"; done
    "${CC:-cc}" -shared -fPIC -s -o "$folder/libtessera_vkd3d.so" "$root/scripts/vkd3d_globals.c" \
        -Wl,-soname,libtessera_vkd3d.so,-Bsymbolic,--allow-multiple-definition,--no-undefined,-z,text \
        -Wl,--version-script,<(echo '{ global: vkd3d_*; D3D*; local: *; };') \
        -Wl,--whole-archive "$folder"/*.a -Wl,--no-whole-archive -lm -ldl -pthread
    rm "$folder"/*.a
}

compile_vkd3d() {
    local url=https://dl.winehq.org/vkd3d/source/vkd3d-$oldest_vkd3d.tar.xz source=$scratch/vkd3d-source
    install_packages packages-vkd3d.txt
    say "building $url into $deps/vkd3d"
    mkdir -p "$source"
    curl --fail --silent --show-error --location "$url" | tar -xJ -C "$source" --strip-components=1
    env -C "$source" ./configure --quiet --prefix=/vkd3d --libdir=/vkd3d/lib --disable-shared --enable-static --with-pic \
        --disable-tests --disable-doxygen-doc --without-ncurses --without-xcb
    make -C "$source" --silent --jobs "$(nproc)" install DESTDIR="$scratch"
}

# Debian 12's own CPU driver, of Mesa 22.3, crashes under vkd3d. Tessera loads this one when it needs a CPU driver.
provide_cpu_driver() {
    [[ ! -f $deps/cpu-driver/libvulkan_lvp.so ]] || return 0
    [[ $(os_release ID) == debian && $(os_release VERSION_CODENAME) == bookworm ]] || return 0
    say "fetching Mesa's CPU driver from bookworm-backports into $deps/cpu-driver"
    unpack_packages "$scratch/mesa-files" bookworm-backports mesa-vulkan-drivers
    mkdir "$scratch/cpu-driver"
    cp "$scratch"/mesa-files/usr/lib/*/libvulkan_lvp.so "$scratch/cpu-driver"
    keep cpu-driver
}

# build_target TARGET: says nothing if it is up to date.
build_target() {
    local cache=$build/CMakeCache.txt configure=(cmake -S "$root" --preset release --log-level=WARNING)
    # The tests and the viewer are configured once they are wanted, as they need packages of their own.
    local option options=(${TESSERA_WERROR:+"TESSERA_WERROR:BOOL=$TESSERA_WERROR"})
    [[ $1 != all ]] || options+=(TESSERA_TESTS:BOOL=ON)
    [[ $1 == tessera ]] || options+=(TESSERA_VIEWER:BOOL=ON)
    if [[ ! -f $build/build.ninja ]] || ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$cache"; then
        "${configure[@]}" --fresh -DTESSERA_TESTS=OFF "${options[@]/#/-D}"
    fi
    for option in "${options[@]}"; do
        grep -qxF "$option" "$cache" || "${configure[@]}" "${options[@]/#/-D}"
    done
    ninja -C "$build" "$1" | sed --unbuffered -E '/^ninja: (Entering|no work)|Re-checking globbed/d'
}
