#!/bin/sh
# Copies the table's libraries, unmodified, from node_modules into the folder given.
set -eu

copy() {
    package=node_modules/$1
    folder=$vendor/$2
    shift 2
    mkdir -p "$folder"
    for file in LICENSE "$@"; do cp "$package/$file" "$folder/"; done
}

vendor=$1
copy preact preact dist/preact.mjs hooks/dist/hooks.mjs
copy htm htm dist/htm.mjs
copy uqr uqr dist/index.mjs
copy @noble/hashes noble-hashes hmac.js sha2.js utils.js _md.js _u64.js
