# An error ends all ranks with one message, wherever it arises.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

refused --mesh cube.msh --degre 3

section 'Boundary between' 'Value = 1' >inner.prm
refused inner.prm --mesh blocks-2.2.msh

# Only the rank with the cells at x = 0 meets this one.
section Equation 'Source = sqrt(x - 0.1)' | cat layers.prm - >root.prm
refused_with 'Equation/Source must be finite' root.prm

# The supports are on different ranks.
sed 's/Components = z/Type = neumann/' tension.prm >loose.prm
refused loose.prm
{
  measuring
  section Equation 'Reaction = x < 3 ? 0 : 1'
} >apart.prm
refused apart.prm --mesh instances.inp --dim 2 --refine 1
