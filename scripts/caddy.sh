#!/bin/sh
# Gets Caddy, the TLS proxy of deploy/, for its tests. Failing that it says so, and lets the caller go on.
set -u
. scripts/tools.sh

runs() { "$1" version >/dev/null 2>&1; }

from_debian() { unpack_debian caddy caddy && wrap caddy caddy usr/bin/caddy; }

from_homebrew() { brew install caddy; }

runs caddy && exit
have apt-get && attempt caddy "the system's packages" from_debian && exit
have brew && attempt caddy Homebrew from_homebrew && exit

echo "No Caddy was found or could be fetched. The tests of the TLS proxy will be skipped." >&2
