#!/usr/bin/env bash
# Builds this checkout as another machine would, tests it there, and compares its results with those
# of build/oddsmith, or of $ODDSMITH.
#
#   scripts/other-machines.sh debian-13|conda|aarch64 FOLDER [CMAKE_OPTION]...
#
# The other system and the build are kept in FOLDER. The two Debian ones need root. $TESTS names the
# files of tests/program to run, as in TESTS="loot scripts". With -DODDSMITH_TESTS=ON the unit tests
# run too.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

machine=${1:?name debian-13, conda or aarch64}
folder=$(realpath -m "${2:?name a folder}")
options=("${@:3}")
system=$folder/$machine
reference=${ODDSMITH:-$root/build/oddsmith}
usual="solvers loot scripts native"
# Emulation is slow, and those of `native` name the instruction sets of x86-64.
[ "$machine" != aarch64 ] || usual=native_moves
read -ra tests <<<"${TESTS:-releases board_rules rules_oracle $usual}"
pytest=(python3 -B -m pytest -q -p no:cacheprovider)

packages_of() { sed -n "s/^$1: //p" "$root/scripts/packages.txt" | tr ' ' '\n'; }

# Runs a command in the other system, where the checkout is /source.
inside() {
  mkdir -p "$system/source"
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount sh -ec 'mount --bind "$1" "$2/source"; mount -t proc proc "$2/proc"
    shift; exec chroot "$@"' - \
    "$root" "$system" env DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8 "$@"
}

in_conda() { micromamba run -p "$system" "$@"; }

# bootstrap RELEASE ARCHITECTURE PACKAGE...
bootstrap() {
  [ -x "$system/usr/bin/apt-get" ] || debootstrap --variant=minbase "$1" "$system"
  inside dpkg --add-architecture "$2"
  inside apt-get update -qq
  inside apt-get install -y -qq --no-install-recommends python3 "${@:3}"
}

# build_with RUNNER SOURCE BUILD CMAKE_OPTION...
build_with() {
  "$1" cmake -S "$2" -B "$3" -G Ninja --log-level=WARNING "${@:4}" "${options[@]}"
  "$1" cmake --build "$3"
  "$1" ctest --test-dir "$3" --output-on-failure --no-tests=ignore -E '^program\.'
}

# test_with RUNNER SOURCE PROGRAM
test_with() {
  local files=("${tests[@]/#/$2/tests/program/test_}")
  "$1" env ODDSMITH="$3" "${pytest[@]}" "${files[@]/%/.py}"
}

# Writes $system/oddsmith, which runs the other system's program from this one, after these words.
write_launcher() {
  printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "$@" "$system/build/oddsmith")" \
    >"$system/oddsmith"
  chmod +x "$system/oddsmith"
}

here() { PATH=/usr/bin:$PATH "$@"; }

install_packages other
case $machine in
debian-13)
  mapfile -t packages < <(
    packages_of build
    packages_of report
    packages_of test | grep -E '^(lib|python3-|netcdf|time)'
  )
  bootstrap trixie amd64 "${packages[@]}"
  build_with inside /source /build
  test_with inside /source /build/oddsmith
  libraries=$system/usr/lib/x86_64-linux-gnu
  write_launcher env ODDSMITH_LLVM="$(realpath "$libraries"/libLLVM-*.so)" \
    "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries"
  ;;
conda)
  [ -d "$system" ] || micromamba create -y -p "$system" -f "$root/environment.yml" \
    gtest gmock pytest scipy openpyxl netcdf4
  build_with in_conda "$root" "$system/build" -DCMAKE_PREFIX_PATH="$system"
  test_with in_conda "$root" "$system/build/oddsmith"
  write_launcher
  ;;
aarch64)
  # Where only the headers are used, the host's package serves.
  mapfile -t packages < <(packages_of build | grep -- '-dev$' |
    sed -E '/eigen|random123|nlohmann|llvm/! s/$/:arm64/')
  bootstrap bookworm arm64 g++-aarch64-linux-gnu cmake ninja-build qemu-user \
    {pkgconf,libllvm14,libgtest-dev,libgmock-dev}:arm64 "${packages[@]}"
  build_with inside /source /build -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_{C_COMPILER=aarch64-linux-gnu-gcc,CXX_COMPILER=aarch64-linux-gnu-g++} \
    -DPKG_CONFIG_EXECUTABLE=aarch64-linux-gnu-pkg-config -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 \
    -Dllvm_link=/usr/lib/aarch64-linux-gnu/libLLVM-14.so.1
  write_launcher qemu-aarch64 -L "$system"
  test_with here "$root" "$system/oddsmith"
  ;;
*)
  echo "There is no machine $machine; name debian-13, conda or aarch64." >&2
  exit 2
  ;;
esac

here env ODDSMITH="$system/oddsmith" ODDSMITH_REFERENCE="$reference" "${pytest[@]}" -rP \
  "$root/tests/program/test_machines.py"
