# Old parameter files keep working, and so does the template.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

solve every_parameter.prm | errors_below 1e-4
LC_ALL=C ls disc*

# The torsion constant of a square, from its series, is 0.0351442537.
solve --print-parameters >template.prm
integral template.prm --dim 2 --degree 8 --refine=4
solve --version | cut -d ' ' -f 1
solve --help | sed -n 1p
