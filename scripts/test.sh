#!/usr/bin/env bash
# Installs what is missing, builds everything and runs all tests. Arguments go to CTest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build report test
build -DODDSMITH_TESTS=ON all
exec ctest --test-dir "$root/build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
