# What the tests of lobatto-solve share. Each starts with its own copy of input/.
# A start takes seconds, so what needs no deal.II is tested in tests/mesh_files.

cp "$LOBATTO_SOURCE_DIR"/tests/applications/input/* .

solve() { $LAUNCH lobatto-solve "$@"; }

integral() { solve "$@" | grep '^integral:'; }

# Runs a command that must fail in time, with one line on stderr, and prints that line.
refused() {
  local status=0
  : >stderr
  # The launcher has a report of its own, which stays apart.
  # shellcheck disable=SC2086,SC2016
  timeout 60 $LAUNCH sh -c 'exec lobatto-solve "$@" 2>>stderr' sh "$@" >stdout || status=$?
  ((status == 1)) || echo "The status is $status."
  sed 's/^lobatto-solve: error: //' stderr
}

# Like `refused`, for a message that is not all ours: prints the first argument if it is in there.
refused_with() {
  refused "${@:2}" >message
  if [[ $(wc -l <message) == 1 ]] && grep -qE -- "$1" message; then echo "$1"; else cat message; fi
}

# Reads the output of a run, and says whether all errors in its table are below the bound.
errors_below() {
  awk -v bound="$1" '/^integral:/ { print }
    in_table { ++rows; if (!($4 < bound && $6 < bound)) print "too large:", $0 }
    /L2 error/ { in_table = 1 }
    END { print rows + 0, "rows of errors, compared with", bound }'
}

# Prints a section of a parameter file: its name, and then its settings.
section() {
  echo "subsection $1"
  printf '  set %s\n' "${@:2}"
  echo end
}

# The start of a parameter file whose integral is that of the source and the fluxes.
measuring() {
  section Equation 'Type = helmholtz'
  section 'Boundary default' 'Type = neumann'
}

# A byte-order mark, tabs, trailing blanks, Windows line ends, empty lines, and no final newline.
roughen() {
  printf '\xef\xbb\xbf'
  sed 's/ /\t/g; s/$/  \r\n\r/' "$1" | head -c -4
}
