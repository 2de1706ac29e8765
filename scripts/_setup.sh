# Sourced by the other scripts: system libraries, then a virtual environment in $venv.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

qt_packages=($(<"$root/resources/debian-packages.txt"))

fail() {
    echo "regviz: $*" >&2
    exit 2
}

is_installed() {
    # Newer releases renamed some libraries with a t64 suffix.
    dpkg-query -W -f='${Status}\n' "$1" "$1t64" 2>/dev/null | grep -c 'ok installed' >/dev/null
}

install_packages() {
    command -v apt-get >/dev/null || return 0
    local missing=() package as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "regviz: installing system packages with apt-get: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        fail "could not install: ${missing[*]}"
}

find_python() {
    local name
    for name in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "Python 3.11 or later is needed. Set PYTHON to its path."
}

# The argument is pip's extras, such as "[dev]". The work is redone only when pyproject.toml changes.
make_environment() {
    local stamp="$venv/installed${1:+-${1//[][]/}}" python
    cmp -s "$root/pyproject.toml" "$stamp" && return 0
    echo "regviz: installing Python packages into $venv" >&2
    if [ ! -x "$venv/bin/pip" ]; then
        python=$(find_python) || exit 2
        "$python" -c 'import ensurepip' 2>/dev/null || install_packages "$(basename "$python")-venv"
        "$python" -m venv "$venv" || fail "could not create $venv"
    fi
    "$venv/bin/python" -m pip install --quiet --editable "$root${1:-}" >&2 || fail "pip could not install the packages"
    cp "$root/pyproject.toml" "$stamp"
    cp "$root/pyproject.toml" "$venv/installed"
}
