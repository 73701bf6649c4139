# shellcheck shell=bash
# The set-up that scripts/run, scripts/test and .ci/run share. Source it with $root set.
# Nothing here writes to standard output or reads standard input: those are the command's.

: "${root:?}"
venv=$root/.venv

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

may_install() {
    ((EUID == 0)) && return
    have sudo || return
    [[ ${CI:-} == true ]] && return
    [[ -t 2 ]] || return
    local answer
    read -r -p "Install them now, with sudo? [Y/n] " answer </dev/tty || return
    [[ $answer =~ ^([yY].*)?$ ]]
}

# install_packages REASON PACKAGE...  Fails, having named them, if they stay missing.
install_packages() {
    local reason=$1
    shift
    (($#)) || return 0
    say "$reason: $*"
    if ! have apt-get; then
        say "Those are Debian's names. Install what your system has for them."
        return 1
    fi
    if ! may_install; then
        say "To install them: sudo apt-get install --no-install-recommends $*"
        return 1
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    {
        as_root "${apt[@]}" update || true # one unreachable source need not stop the others
        as_root "${apt[@]}" install --no-install-recommends --no-remove "$@"
    } >&2 </dev/null
}

# Prints those of the given Debian packages that are neither installed nor provided.
missing_packages() {
    local package installed
    # shellcheck disable=SC2016
    installed=$(dpkg-query -Wf '${db:Status-Status} ${Package} ${Provides} \n' |
        grep '^installed' | tr ',\n' '  ')
    for package; do
        [[ $installed == *" $package "* ]] || echo "$package"
    done
}

ensure_qt_libraries() {
    local known library package absent=()
    # Without a linker cache, as on macOS and NixOS, there is nothing to check against.
    known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) || return 0
    while read -r library package; do
        [[ $known == *"$library "* ]] || absent+=("$package")
    done <"$root/scripts/qt-libraries.txt"
    ((${#absent[@]} == 0)) || install_packages "Qt needs these libraries" "${absent[@]}"
}

find_python() {
    local name
    for name in python3 python3.{15,14,13,12,11} python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "trayagg needs Python 3.11 or later, and none is on the PATH."
}

make_venv() {
    local python=$venv/bin/python package
    "$python" -c 'import pip' 2>/dev/null && return
    "$python" -c '' 2>/dev/null || python=$(find_python) || exit
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        package=$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')
        install_packages "A virtual environment needs this package" "$package" || exit
    fi
    if [[ $python == "$venv"/* ]]; then
        "$python" -m ensurepip
    else
        "$python" -m venv --clear "$venv"
    fi
}

# ensure_venv EXTRA  Installs again when the checkout has moved or its needs have changed.
ensure_venv() {
    local stamp=$venv/ready${1:+-$1}
    [[ -f $stamp && $(<"$stamp") == "$(venv_state)" ]] && return
    say "Setting up $venv. This takes a minute, once."
    {
        make_venv
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --editable "$root${1:+[$1]}" || fail "pip could not install trayagg; see above."
    } >&2 </dev/null
    venv_state | tee "$venv/ready" >"$stamp"
}

venv_state() {
    echo "$root"
    readlink -f "$venv/bin/python" || true
    cat "$root/pyproject.toml"
}
