#!/bin/sh
# Installs the JavaScript dependencies, again whenever their list changes.
set -eu

[ -f package.json ] || exit 0
if ! command -v npm >/dev/null 2>&1; then
    echo "No Node.js and npm on PATH. The JavaScript tests will be skipped." >&2
    exit 0
fi

stamp=node_modules/.installed
if [ -f "$stamp" ] && [ -z "$(find package*.json -newer "$stamp")" ]; then exit 0; fi
if [ -f package-lock.json ]; then action=ci; else action=install; fi
# The only install script among them reports the install to a third party.
npm "$action" --ignore-scripts --no-audit --no-fund
mkdir -p node_modules
touch "$stamp"
