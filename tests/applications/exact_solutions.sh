# Each input file derives its solution, which the elements hold exactly.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

solve mixed_conditions.prm | errors_below 1e-6
solve material_formulas.prm | errors_below 1e-6
solve tension.prm | errors_below 1e-6
solve only_fluxes.prm | errors_below 1e-6 | awk '/^integral/ && $2 * $2 < 1e-20 { $2 = 0 } { print }'
