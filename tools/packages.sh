# shellcheck shell=bash
# The system packages that tools/play and tools/test need. Names are Debian's and Ubuntu's.

say() { printf '%s\n' "$*" >&2; }

has_command() { command -v "$1" >/dev/null; }

is_installed() { dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null; }

require_rust() {
    has_command cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! has_command cargo; then
        say "Rust is missing; install it from https://rustup.rs"
        exit 2
    fi
}

readonly API_RUST=1.95
can_list_api() { [[ $(rustc --version) == "rustc $API_RUST."* ]]; }

has_vulkan_driver() {
    [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] && return
    local folder
    for folder in /etc /usr/share /usr/local/etc /usr/local/share "${XDG_DATA_HOME:-$HOME/.local/share}"; do
        compgen -G "$folder/vulkan/icd.d/*.json" >/dev/null && return
    done
    return 1
}

# Where shaderc is not packaged, as on Ubuntu 22.04, its crate builds it from source.
shaderc_packages() {
    if [[ -n $(apt-cache search --names-only '^libshaderc-dev$') ]]; then
        echo libshaderc-dev glslang-dev spirv-tools
    else
        echo cmake make git python3
    fi
}

# Prints, one a line, which of the engine's packages and of the given ones are not installed.
missing_packages() {
    local wanted package
    read -ra wanted <<<"$(shaderc_packages)"
    wanted+=(g++ pkg-config libasound2-dev libudev-dev libvulkan1 libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 "$@")
    has_vulkan_driver || wanted+=(mesa-vulkan-drivers)
    for package in "${wanted[@]}"; do
        is_installed "$package" || echo "$package"
    done
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs what building and drawing need, and the given packages.
install_packages() {
    if ! has_command apt-get || ! has_command dpkg-query; then
        say "This is not Debian or Ubuntu, so nothing is installed for you. Bunraku needs a C++ compiler,"
        say "a Vulkan 1.3 driver and shaderc (in the Vulkan SDK)${*:+, and the equivalents of: $*}."
        return
    fi
    [[ -z $(missing_packages "$@") ]] && return

    local missing
    if ((EUID != 0)) && ! has_command sudo; then
        mapfile -t missing < <(missing_packages "$@")
        say "Missing system packages. As root, run: apt-get update && apt-get install ${missing[*]}"
        exit 2
    fi
    say "Some system packages are missing; updating the package lists."
    # One unreachable source need not stop the others from serving.
    as_root apt-get update -qq >&2 || say "Some package lists are out of date; going on."
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} == 0)) && return
    say "Installing: ${missing[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
