#!/usr/bin/env bash
# Installs what is missing, builds oddsmith and runs it: the default job, or else these arguments.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build
if [ "${1-}" = report ]; then install_packages report; fi
build oddsmith
[ $# -gt 0 ] || set -- run chutes-and-ladders
exec "$root/build/oddsmith" "$@"
