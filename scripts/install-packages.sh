#!/usr/bin/env bash
# Installs Debian packages, as root, without questions and without starting or enabling a service:
# the tests run Slurm and munge privately, and must leave the machine's own set-up alone.
set -euo pipefail

policy=/usr/sbin/policy-rc.d
if [ ! -e "$policy" ]; then
  trap 'rm -f "$policy"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod +x "$policy"
fi
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"

for package in "$@"; do
  case $package in
    slurmctld | slurmd | munge) rm -f "/etc/systemd/system/multi-user.target.wants/$package.service" ;;
  esac
  if [ -x "/etc/init.d/$package" ]; then update-rc.d "$package" disable; fi
done
