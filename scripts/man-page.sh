#!/usr/bin/env bash
# Prints the manual page of the program at the given path, made from that program's own help.
set -euo pipefail
program=$1

# Keeps roff from reading the text as its own commands, or changing its quotes and dashes.
escaped() {
  sed 's/\\/\\e/g; s/-/\\-/g; s/\x60/\\(ga/g; s/\x27/\\(aq/g; s/\^/\\(ha/g; s/^\./\\\&./'
}

# Turns a command's help into roff. Before its list of options, an indented line is an example.
as_roff() {
  escaped | awk '
    /^Usage: / { print ".SS \"" substr($0, 8) "\""; next }
    /^(Common o|O)ptions:$/ { in_list = 1; next }
    /^$/ { if (!in_list) print ".PP"; next }
    in_list && /^  \\-/ {
      match($0, /^  ([^ ]+ \[ [^ ]+ \]|[^ ]+)( [^ ]+)?/)
      name = substr($0, 3, RLENGTH - 2)
      $0 = substr($0, RLENGTH + 1)
      sub(/ \[ /, ", ", name)
      sub(/ \]/, "", name)
      print ".TP\n\\fB" name "\\fR"
    }
    !in_list && /^ / { print ".EX\n" $0 "\n.EE"; next }
    { sub(/^ +/, ""); sub(/ +$/, "") }
    /./'
}

cat <<END
.TH ODDSMITH 1 "" "$("$program" --version)" "User Commands"
.nh
.ad l
.SH NAME
oddsmith \- compute the odds in games, exactly and by simulation
.SH SYNOPSIS
.B oddsmith
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
A config in TOML describes a game and the settings to sweep.
oddsmith answers every point of the sweep and writes one HDF5 file.
CONFIG is a file, the name of an example, or a result file.
Data goes to standard output, and messages go to standard error.
.SH COMMANDS
END
for command in $("$program" --help | awk '/^  [a-z]/ { print $1 }'); do
  "$program" "$command" --help | sed '/^Common options:/,$d' | as_roff
done
echo '.SH OPTIONS OF EVERY COMMAND'
"$program" run --help | sed -n '/^Common options:/,$p' | as_roff
cat <<'END'
.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
Failed: the disk, the scheduler, a missed target, or no point answered.
.TP
.B 2
Bad input.
.TP
.B 128+N
Stopped by signal N. Finished work is saved.
.SH ENVIRONMENT
.TP
.B ODDSMITH_PYTHON
The interpreter that draws reports.
.TP
.BR SLURM_CPUS_PER_TASK ", " SLURM_CPUS_ON_NODE
The first that is set limits the default number of threads.
.SH SEE ALSO
The manual, in
.I share/doc/oddsmith
under the prefix of the installation;
.BR sbatch (1),
.BR ncdump (1)
END
