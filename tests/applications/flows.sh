# Stokes flow, mixed elasticity and convection, against solutions that the elements hold exactly.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

square() {
  echo 'set Dimension = 2'
  section Mesh 'Generator = hyper_cube' 'Generator arguments = 0 : 1 : true' 'Refinements = 2'
  section Solver 'Tolerance = 1e-12'
}

# Poiseuille's flow with p = 6 (1 - x). The outlet has its traction. The integrals are 1/6, 0 and 3.
{
  square
  section Discretization 'Pressure = discontinuous'
  section Equation 'Type = stokes' 'Viscosity = 3' 'Source = 0' 'Exact solution = y * (1 - y); 0'
  section 'Boundary default' 'Value = y * (1 - y); 0'
  section 'Boundary 1' 'Type = neumann' 'Value = 0; 3 * (1 - 2 * y)'
  section Refinement 'Cycles = 2'
} >stokes.prm
solve stokes.prm --output flow.vtu --summary flow.json | errors_below 1e-8 |
  sed -E 's/-?[0-9.]+e-1[0-9]/0/'
grep -ao 'Name="[up]"' flow.vtu | sort -u
grep -o '"equation": "[a-z]*"' flow.json

# Rubber in pascals, pulled by 4e6 in plane strain: u = (x, -y) but for 1 / lambda, and p = -2e6.
{
  square
  section Equation 'Type = elasticity' 'Form = mixed' 'Mu = 1e6' 'Lambda = 1e16' 'Source = 0' \
    'Exact solution = x; -y'
  section 'Boundary default' 'Type = neumann'
  section 'Boundary 0' 'Components = x'
  section 'Boundary 2' 'Components = y'
  section 'Boundary 1' 'Type = neumann' 'Value = 4e6; 0'
} >rubber.prm
solve rubber.prm | errors_below 1e-8

# The integral of x² y is 1/6.
{
  square
  section Equation 'Type = convection-diffusion' 'Diffusion = 0.1' 'Velocity = y; -x' \
    'Source = -0.2 * y + 2 * x * y^2 - x^3' 'Exact solution = x^2 * y'
  section 'Boundary default' 'Value = x^2 * y'
} >wind.prm
solve wind.prm | errors_below 1e-8

refused stokes.prm --degree 1
{
  square
  section Equation 'Type = stokes'
  section 'Boundary 0' 'Value = y * (1 - y); 0'
} >closed.prm
refused_with 'net flux' closed.prm
section 'Boundary default' 'Type = neumann' | cat wind.prm - >free.prm
refused free.prm
section Equation 'Form = mixed' | cat stokes.prm - >form.prm
refused form.prm
