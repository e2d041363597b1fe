#!/bin/sh
# Gets a real Redis if the machine has none. Failing that it says so, and lets the caller go on.
set -u
. scripts/tools.sh

programs="redis-server redis-sentinel redis-cli"

from_debian() {
    unpack_debian redis-debian redis-server redis-sentinel redis-tools || return
    for program in $programs; do wrap "$program" redis-debian "usr/bin/$program"; done
}

from_conda() {
    "$conda" create --yes --prefix "$tools/redis-conda" --override-channels -c conda-forge redis-server || return
    for program in $programs; do ln -sf "../redis-conda/bin/$program" "$tools/bin/$program"; done
}

from_homebrew() { brew install redis; }

runs redis-server && exit
have apt-get && attempt redis-server "the system's packages" from_debian && exit
for conda in micromamba mamba conda; do
    have "$conda" && attempt redis-server "conda-forge, with $conda" from_conda && exit
done
have brew && attempt redis-server Homebrew from_homebrew && exit

echo "No Redis: redis-server is not on PATH, and could not be had from apt, conda-forge or Homebrew." >&2
echo "The server will store in SQLite, and the tests that need Redis will be skipped." >&2
