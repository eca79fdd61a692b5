# The discontinuous method, mostly against solutions that the elements hold exactly.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

solve periodic.prm --method discontinuous | tail -n 2 |
  awk '{ printf "%d DoFs, orders %.1f and %.1f\n", $3, $5, $7 }'

# The integral of x² y is 1/6.
{
  echo 'set Dimension = 2'
  section Mesh 'Generator = hyper_cube' 'Generator arguments = 0 : 1 : true' 'Refinements = 2'
  section Discretization 'Method = discontinuous'
  section Equation 'Type = convection-diffusion' 'Diffusion = 0.1' 'Velocity = y; -x' \
    'Source = -0.2 * y + 2 * x * y^2 - x^3' 'Exact solution = x^2 * y'
  section 'Boundary default' 'Value = x^2 * y'
  section 'Boundary 1' 'Type = robin' 'Value = 1.2 * y'
  section Refinement 'Cycles = 2'
  section Solver 'Tolerance = 1e-12'
} >wind.prm
solve wind.prm --output u.vtu | errors_below 1e-8
solve only_fluxes.prm --method discontinuous | errors_below 1e-6 | tail -n 1

# The error is that of the time steps, so both methods agree to seven digits.
section Time 'End = 0.3' | cat heat.prm - >whole.prm
integral whole.prm
section Output 'Checkpoint file = saved' | tee -a whole.prm | cat heat.prm - >part.prm
section Time 'End = 0.1' >>part.prm
solve part.prm --method discontinuous >part.log
refused whole.prm --restart
solve whole.prm --restart --method discontinuous | grep '^restarting\|^integral'

refused tension.prm --method discontinuous
refused wind.prm --method dg
