# shellcheck shell=bash
# Functions that install missing development tools. Sourced by scripts/test and .ci/run.
# Debian's packages go to the system; anything else goes to a per-user folder, which is put on PATH.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/llrefine/tools"
export PATH="$PATH:$tools/python/bin:$tools/conda/bin"

have() {
    command -v "$1" >/dev/null || [[ $1 == /* && -e $1 ]]
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# need_debian COMMAND:PACKAGE..., with the whole path of a file in place of the command if the package has none
need_debian() {
    local entry missing=()
    for entry in "$@"; do
        have "${entry%%:*}" || missing+=("${entry##*:}")
    done
    [ ${#missing[@]} -eq 0 ] && return
    if ! have apt-get; then
        echo "error: install the equivalents of these Debian packages: ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# need_python COMMAND, from the package of that name
need_python() {
    have "$1" && return
    echo "Installing $1" >&2
    [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet "$1"
}

# The packages of package-lock.json, in node_modules.
need_node_packages() {
    need_debian npm:npm
    [ node_modules/.package-lock.json -nt package-lock.json ] && return
    echo "Installing the packages of package.json" >&2
    npm ci --silent --ignore-scripts
}

# Puts first on PATH a Rust that can build for the browser: the user's own if it can, and else conda-forge's.
need_wasm_rust() {
    local target=wasm32-unknown-unknown prefix="$tools/rust-wasm" installer
    have rustc && [ -d "$(rustc --print target-libdir --target $target)" ] && return
    if [ ! -d "$prefix/lib/rustlib/$target" ]; then
        echo "Installing Rust's $target" >&2
        have rustup && rustup target add $target && return
        if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
            echo "error: install rustup or micromamba, for this script to install Rust's $target with" >&2
            return 1
        fi
        "$installer" create --yes --quiet --prefix "$prefix" --channel conda-forge rust "rust-std-$target"
    fi
    export PATH="$prefix/bin:$PATH"
}

need_actionlint() {
    have actionlint && return
    echo "Installing actionlint" >&2
    local installer
    for installer in micromamba mamba conda; do
        if have "$installer"; then
            "$installer" create --yes --quiet --prefix "$tools/conda" --channel conda-forge actionlint
            return
        fi
    done
    if ! have go; then
        echo "error: install actionlint, or micromamba or Go for this script to install it with" >&2
        return 1
    fi
    GOBIN="$tools/conda/bin" go install github.com/rhysd/actionlint/cmd/actionlint@latest
}
