#!/usr/bin/env bash
# Runs each libFuzzer target for SECONDS (default 180). Findings are left in build-fuzz/.
# Usage: scripts/fuzz.sh [SECONDS] [TARGET]...
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-180}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(cell config dice expression prism script table)
install_packages build fuzz
cd "$root"
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz

cd build-fuzz
for target in "${targets[@]}"; do
  mkdir -p "corpus/$target"
  if [ "$target" = config ]; then cp "$root"/configs/*.toml corpus/config; fi
  if [ "$target" = script ]; then cp "$root"/tests/scripts/*.py corpus/script; fi
  if [ "$target" = prism ]; then cp "$root"/bench/workloads/*.prism corpus/prism; fi
  "tests/fuzz/fuzz_$target" "corpus/$target" -dict="$root/tests/fuzz/words.dict" \
    -max_total_time="$seconds" -artifact_prefix="$target-" -verbosity=0 -print_final_stats=1
done
