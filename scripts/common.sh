# shellcheck shell=bash
# Shared by the scripts in this folder. Messages go to standard error, to leave the data alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those packages of the named groups of packages.txt that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: install the likes of scripts/packages.txt yourself." >&2
    return
  fi
  local group package wanted missing=() sudo=()
  for group in "$@"; do
    read -ra wanted <<<"$(sed -n "s/^$group: //p" "$root/scripts/packages.txt" | tr '\n' ' ')"
    for package in "${wanted[@]}"; do
      dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing+=("$package")
    done
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || sudo=(sudo)
  echo "Installing missing packages${sudo:+ with sudo}: ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" bash "$root/scripts/install-packages.sh" "${missing[@]}" >&2
}

# build [-DOPTION=VALUE]... TARGET...
build() {
  local options=() generator=()
  while [[ $1 == -D* ]]; do
    options+=("$1")
    shift
  done
  [ -f "$root/build/CMakeCache.txt" ] || ! command -v ninja >/dev/null || generator=(-G Ninja)
  if [ ! -f "$root/build/cmake_install.cmake" ] || [ ${#options[@]} -gt 0 ]; then
    cmake -S "$root" -B "$root/build" "${generator[@]}" "${options[@]}" --log-level=WARNING >&2
  fi
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2
}
