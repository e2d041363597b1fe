#!/bin/sh
# Makes .venv if need be, and installs Estoc in it, editable. Usage: venv.sh [EXTRA]
# PYTHON names the interpreter to use.
set -eu

recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
    for candidate in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if recent "$candidate"; then echo "$candidate" && return; fi
    done
}

if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    python=${PYTHON:-$(find_python)}
    if ! recent "$python"; then
        echo "Estoc needs Python 3.11 or later. Install one, or name it: make PYTHON=/path/to/python" >&2
        exit 1
    fi
    echo "Making .venv with $("$python" --version)"
    if "$python" -c 'import ensurepip' 2>/dev/null; then
        "$python" -m venv .venv
    # Debian and Ubuntu package ensurepip apart, but the machine's pip can stand in for it.
    elif ! { "$python" -m venv --without-pip .venv && "$python" -m pip --python .venv install -q pip; }; then
        echo "This Python has neither ensurepip nor pip. On Debian or Ubuntu: apt install python3-venv" >&2
        exit 1
    fi
    rm -f .venv/.with-*
fi

echo "Installing Estoc and its dependencies in .venv"
.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}"
