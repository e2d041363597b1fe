#!/bin/sh
# Checks the files of deploy/ with the programs that read them. It needs no Docker engine, and no systemd running.
# COMPOSE names Docker Compose, if it is not `docker compose`.
set -eu

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export ESTOC_DOMAIN=fights.example.org ESTOC_SECRET=x REDIS_PASSWORD=x REDIS_ADMIN_PASSWORD=x

set -x
npx --yes dockerfile-utils@0.16.3 lint deploy/Dockerfile
${COMPOSE:-docker compose} -f deploy/compose.yaml config --quiet
caddy adapt --config deploy/Caddyfile >/dev/null
caddy fmt deploy/Caddyfile | diff deploy/Caddyfile -
sed "s|/opt/estoc|$PWD/.venv|" deploy/estoc.service >"$scratch/estoc.service"
# It only warns of a setting that it does not know.
systemd-analyze verify "$scratch/estoc.service" 2>&1 | diff /dev/null -
systemd-analyze security --offline=true --threshold=25 "$scratch/estoc.service" >/dev/null
