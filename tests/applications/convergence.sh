# A result is reported as converged only if it is.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

square() {
  echo 'set Dimension = 2'
  section Mesh 'Generator = hyper_cube' 'Generator arguments = 0 : 1 : true' 'Refinements = 5'
}

# The boundary is at 300, and the series for the square adds 0.0351442537.
{
  square
  section 'Boundary default' 'Type = robin' 'Robin coefficient = 1e12' 'Value = 300e12'
} >robin.prm
integral robin.prm | awk '{ printf "%.6f\n", $2 }'

# A strip of 1 x 0.001 bends under its weight. With nu = 0, beam theory gives 12 / (20 E t) = 300.
{
  echo 'set Dimension = 2'
  section Mesh 'Generator = subdivided_hyper_rectangle' 'Generator arguments = 50, 1 : 0, 0 : 1, 0.001 : true'
  section Equation 'Type = elasticity' 'Lambda = 0' 'Source = 0; 1'
  section 'Boundary 0' 'Type = dirichlet'
  section 'Boundary default' 'Type = neumann'
} >strip.prm
integral strip.prm --summary strip.json 2>warning | awk '{ printf "%.0f\n", $3 }'
sed -E 's/is [-+.e0-9]+,/is _,/' warning
awk -F '[:,]' '/"residual"/ { print ($8 > 1e-5 ? "far above" : "near"), $9, $10 }' strip.json

# The load is balanced, and the rollers leave the rotation about the origin free.
{
  square
  section Equation 'Type = elasticity' 'Source = x; y'
  section 'Boundary 0' 'Components = y'
  section 'Boundary 2' 'Components = x'
  section 'Boundary default' 'Type = neumann'
} >rollers.prm
refused rollers.prm

{
  section 'Boundary Surf-1' 'Type = dirichlet'
  section 'Boundary default' 'Type = neumann'
} >apart.prm
refused apart.prm --mesh instances.inp --dim 2
