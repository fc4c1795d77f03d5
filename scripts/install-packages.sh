#!/usr/bin/env bash
# Installs Debian packages, as root, without questions and without starting or enabling a service:
# the tests run Slurm and munge privately. A service that the machine had before is left as it was.
set -euo pipefail

policy=/usr/sbin/policy-rc.d
set_aside=$policy.before-oddsmith

new_services=()
for service in munge slurmctld slurmd; do
  [ -e "/etc/init.d/$service" ] || new_services+=("$service")
done

clean_up() {
  rm -f "$policy"
  if [ -e "$set_aside" ]; then mv "$set_aside" "$policy"; fi
  for service in "${new_services[@]}"; do
    [ -e "/etc/init.d/$service" ] || continue
    update-rc.d "$service" disable
    rm -f /etc/systemd/system/*.wants/"$service.service"
  done
}

# Packages ask this script whether they may start a service, and 101 means no.
if [ -e "$policy" ] && [ ! -e "$set_aside" ]; then mv "$policy" "$set_aside"; fi
trap clean_up EXIT
printf '#!/bin/sh\nexit 101\n' >"$policy"
chmod +x "$policy"
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
