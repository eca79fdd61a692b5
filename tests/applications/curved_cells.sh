# Cells of second order keep their shape under refinement. wheel.geo derives the volume. The solution
# u = 1 + x is in the space only if the cells fit to each other, hanging nodes included.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

{
  section Equation 'Source = 0' 'Exact solution = 1 + x'
  section 'Boundary default' 'Value = 1 + x'
  section Refinement 'Cycles = 3'
} >wheel.prm
solve wheel.prm --mesh wheel-27.msh --degree 3 | errors_below 1e-6
