# Sections hold on the groups that they name.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

# Each group has two cells or faces of size 1, so the sum is 222.
{
  measuring
  section Equation 'Source = 0'
  section 'Material both' 'Source = 1'
  section 'Material 1' 'Diffusion = 3'
  section 'Boundary ends' 'Type = neumann' 'Value = 10'
  section 'Boundary 4' 'Type = neumann' 'Value = 10'
  section 'Boundary "lid, côté"' 'Type = neumann' 'Value = 100'
} >blocks.prm
integral blocks.prm --mesh blocks-4.1-binary.msh

# Between the joined ends, u = y (1 - y) / 2.
section 'Boundary left end, right end' 'Type = periodic' >ring.prm
integral ring.prm --mesh layers-4.1.msh --dim 2

# The squares touch, and x has the integrals 1/2 and 3/2 over them.
sed 's/^ *5\., .*/1., 0., 0./' instances.inp >touching.inp
{
  measuring
  section 'Material Material-2' 'Source = x'
  section 'Boundary far end' 'Type = neumann' 'Value = 10'
} >touching.prm
integral touching.prm --mesh touching.inp --dim 2 2>warning
cat warning
