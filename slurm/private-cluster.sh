#!/usr/bin/env bash
# A one-node Slurm cluster for trying `oddsmith submit`. It runs as the calling user, listens on
# loopback only, and keeps its settings, munge key, state and logs in one folder.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin

usage() {
  cat >&2 <<END
Usage: eval "\$($0 start FOLDER [SETTING...])"
       $0 stop FOLDER
Each SETTING is a further line of slurm.conf, such as MaxArraySize=10.
END
  exit 2
}

fail() {
  echo "private-cluster.sh: $*" >&2
  exit 1
}

# within SECONDS COMMAND...: repeats the command until it succeeds.
within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

# Prints the daemon's process id if it runs. An id that another process has taken over is ignored.
pid_of() {
  local pid
  pid=$(cat "$folder/$1.pid" 2>/dev/null) &&
    grep -qszxF "ODDSMITH_CLUSTER=$folder" "/proc/$pid/environ" && echo "$pid"
}

has_ended() { ! pid_of "$1" >/dev/null; }
queue_is_empty() { [ -z "$(timeout 5 squeue --noheader 2>/dev/null)" ]; }

node_is_up() {
  for daemon in slurmctld slurmd; do
    pid_of $daemon >/dev/null || fail "$daemon has ended: $(tail -n 3 "$folder/$daemon.log")"
  done
  [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]
}

# Prints the first of two free ports, below those that the kernel gives to outgoing connections.
free_ports() {
  local port
  while port=$((20000 + RANDOM % 12000)); do
    [ -n "$(ss -Htan "sport = :$port or sport = :$((port + 1))")" ] || break
  done
  echo "$port"
}

# The daemons listen on the address of the host's name. Where that is not loopback, they get a
# namespace of their own in which the host is called localhost.
choose_launcher() {
  local addresses
  addresses=$(getent ahostsv4 "$HOSTNAME" | cut -d ' ' -f 1) || true
  launcher=()
  grep -qv '^127\.' <<<"$addresses" || return 0
  launcher=(unshare --uts)
  ((EUID == 0)) || launcher+=(--map-current-user --keep-caps)
  launcher+=(sh -c 'hostname localhost && exec "$@"' sh)
  "${launcher[@]}" true ||
    fail "the host name $HOSTNAME does not resolve to loopback, and namespaces are not allowed"
}

write_settings() {
  local port cpus memory
  port=$(free_ports)
  cpus=$(nproc)
  memory=$(awk '/^MemTotal:/ { print int($2 / 1024) }' /proc/meminfo)
  cat - <(printf '%s\n' "$@") >"$SLURM_CONF" <<END
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
# A requeued job waits until its credential has expired.
AuthInfo=socket=$folder/munge.socket,cred_expire=5
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/state/slurmctld.pid
SlurmdPidFile=$folder/spool/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$((cpus < 4 ? 4 : cpus)) RealMemory=$memory
PartitionName=main Nodes=localhost Default=YES State=UP
END
}

# launch DAEMON ARGUMENT...
launch() {
  ODDSMITH_CLUSTER=$folder setsid "${launcher[@]}" "$@" </dev/null >"$folder/$1.log" 2>&1 &
  echo $! >"$folder/$1.pid"
  within 10 pid_of "$1" >/dev/null || fail "$1 did not start: $(tail -n 3 "$folder/$1.log")"
}

require_loopback() {
  for daemon in slurmctld slurmd; do
    if ss -Hltnp | grep -F "pid=$(pid_of $daemon)," | awk '$4 !~ /^127\./' | grep . >&2; then
      fail "$daemon listens beyond loopback"
    fi
  done
}

start() {
  for tool in munged mungekey slurmctld slurmd sbatch ss; do
    command -v $tool >/dev/null ||
      fail "$tool is missing; install slurmctld, slurmd, slurm-client, munge and iproute2"
  done
  [[ $folder =~ ^[[:alnum:]/._+-]{1,80}$ ]] ||
    fail "Slurm needs a plain path of at most 80 characters, such as /tmp/cluster, not $folder"
  [ -z "$(ls -A "$folder" 2>/dev/null)" ] || [ -f "$folder/munged.pid" ] ||
    fail "$folder holds other files; name a new or empty folder"
  has_ended munged || fail "a cluster already runs in $folder"
  choose_launcher
  # Whoever can reach munge's socket can submit jobs, so nobody else may enter the folder.
  mkdir -p "$folder"
  chmod 700 "$folder"
  rm -rf "$folder/state" "$folder/spool" "$folder/munge.socket"
  mkdir "$folder/state" "$folder/spool"

  trap stop_daemons EXIT
  mungekey --create --force --keyfile="$folder/munge.key"
  launch munged --foreground --force --key-file="$folder/munge.key" \
    --socket="$folder/munge.socket" --pid-file="$folder/state/munged.pid" \
    --seed-file="$folder/state/munged.seed"
  within 30 test -S "$folder/munge.socket" || fail "munged: $(tail -n 3 "$folder/munged.log")"
  write_settings "$@"
  launch slurmctld -D
  launch slurmd -D -N localhost
  within 60 node_is_up || fail "the node did not come up; see the logs in $folder"
  require_loopback
  trap - EXIT
  echo "export SLURM_CONF=$SLURM_CONF"
}

stop_daemons() {
  local pid
  for daemon in slurmd slurmctld munged; do
    pid=$(pid_of $daemon) || continue
    kill "$pid"
    within 20 has_ended $daemon || kill -KILL "$pid"
  done
}

stop() {
  [ -f "$folder/munged.pid" ] || fail "$folder holds no cluster"
  if pid_of slurmctld >/dev/null; then
    scancel --partition=main || true
    within 40 queue_is_empty || echo "private-cluster.sh: some jobs have not ended" >&2
  fi
  stop_daemons
}

(($# >= 2)) || usage
folder=$(realpath -m -- "$2")
# Settings meant for another cluster must not steer the commands above.
unset "${!SLURM_@}" "${!SCANCEL_@}" "${!SINFO_@}" "${!SQUEUE_@}"
export SLURM_CONF=$folder/slurm.conf
case $1 in
  start) start "${@:3}" ;;
  stop) stop ;;
  *) usage ;;
esac
