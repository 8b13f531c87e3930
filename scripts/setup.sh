# Shared by scripts/run and scripts/test: source it, do not run it.

root=$(cd "$(dirname "$0")/.." && pwd)

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Installs those of the given Debian packages that are missing. On other systems it does nothing.
install_missing() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Missing packages: ${missing[*]}" >&2
    if [ -t 0 ]; then
        read -r -p "Install them with apt-get? [Y/n] " answer
        case $answer in [nN]*) echo "Going on without them." >&2 && return 0 ;; esac
    else
        echo "Installing them with apt-get." >&2
    fi
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    # One unreachable source fails the update, though the packages may still install.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 ||
        fail "could not install them; as root, run: apt-get install ${missing[*]}"
}

check_rust() {
    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null || fail "Rust $needed or later is needed: install it from https://rustup.rs"
    found=$(rustc --version | cut -d ' ' -f 2)
    printf '%s\n' "$needed" "$found" | sort -C -t . -k 1,1n -k 2,2n ||
        fail "Rust $needed or later is needed, and this is $found: run 'rustup update', or see https://rustup.rs"
}

build_packages=(libvulkan1)
command -v cc >/dev/null || build_packages+=(gcc)
build_packages+=(libc6-dev)
# Gold Miner plays its sound through ALSA.
sound_packages=(libasound2-dev)
command -v pkg-config >/dev/null || sound_packages+=(pkg-config)
x11_packages=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0)
