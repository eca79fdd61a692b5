# What solve.sh and bench.sh share. They run in an empty folder, with the programs on PATH, and
# stop at the first check that fails.
set -euo pipefail
export LC_ALL=C

frozen=$(dirname "${BASH_SOURCE[0]}")

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# The checks that follow are about this file.
read_json() {
  json=$1
  awk -f "$frozen/json.awk" "$json" >values || fail "$json is no JSON."
}

value_of() { awk -v path="$1" '$1 == path { sub(/^[^ ]* /, ""); print }' values; }

# matches PATH REGEX
matches() { [[ $(value_of "$1") =~ ^($2)$ ]] || fail "$json has $1 = $(value_of "$1"), not $2."; }

# within PATH LOW HIGH
within() {
  matches "$1" '-?[0-9].*'
  awk "BEGIN { x = $(value_of "$1"); exit !(x >= $2 && x <= $3) }" ||
    fail "$json has $1 = $(value_of "$1"), not $2 to $3."
}

# near PATH VALUE TOLERANCE
near() { within "$1" "$2 - $3" "$2 + $3"; }

# contains FILE TEXT...
contains() {
  local text
  for text in "${@:2}"; do
    grep -aqF -- "$text" "$1" || fail "$1 lacks $text."
  done
}
