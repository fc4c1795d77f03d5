# shellcheck shell=bash
# Bash completion for oddsmith. Commands, options and examples are read from the program itself.

# Prints what may be typed at the cursor, given the program, the current word and the one before.
_oddsmith_choices() {
  local program=${1/#\~/$HOME} current=$2 previous=$3 help option=''
  if ((COMP_CWORD == 1)); then
    "$program" --help | awk '/^  [a-z]/ { print $1 } END { print "--help\n--version" }'
    return
  fi
  help=$("$program" "${COMP_WORDS[1]}" --help) || return
  # The line of the help for the word before, if that is an option with a value.
  [[ $previous =~ ^-[a-z-]+$ ]] &&
    option=$(grep -E -- "^  (-. \[ )?$previous( \[ --[a-z-]+)?( \])? [[:alpha:]]" <<<"$help")
  if [[ $previous == --format || $previous == --simd ]]; then
    grep -owE 'table|text|csv|json|auto|avx[0-9a-z]+|scalar' <<<"$option" | sort -u
  elif [[ -z $option && $current == -* ]]; then
    sed -nE 's/^  (-. \[ )?(--[a-z-]+).*/\2/p' <<<"$help"
  else
    compgen -f -- "$current"
    if [[ -z $option && $help =~ ^Usage:\ oddsmith\ [a-z]+\ (CONFIG|\[NAME\]) ]]; then
      "$program" init | awk 'NR > 1 { print $1 }'
    fi
  fi
}

_oddsmith() {
  local choice
  COMPREPLY=()
  # Not `compgen -W`, which would expand a $ in the name of a file.
  while IFS= read -r choice; do
    [[ $choice != "$2"* ]] || COMPREPLY+=("$choice")
  done < <(_oddsmith_choices "$@" 2>/dev/null)
}

complete -o filenames -o default -F _oddsmith oddsmith
