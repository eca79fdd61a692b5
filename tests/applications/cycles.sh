# Each cycle has more cells, and a full disk under the standard output loses no file.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

growth() { awk -F '[:,]' '/"cells"/ { if (n) print ($2 > n ? "More cells." : "No more cells."); n = $2 }' run.json; }

# The fraction is less than one cell.
section Refinement 'Cycles = 3' 'Refine fraction = 0.01' >cycles.prm
solve cycles.prm --mesh cube.msh --summary run.json >log
growth

# No cell has a jump.
section Equation 'Source = 0' >>cycles.prm
solve cycles.prm --mesh layers-2.2.msh --dim 2 --summary run.json >/dev/full 2>message ||
  echo "The status is $?: $(<message)"
growth

# Refinement does not depend on the unit of u, though the squares of this one overflow a float.
for scale in 1 2^100; do
  section Refinement 'Cycles = 3' >scaled.prm
  section Equation "Source = $scale * exp(-9 * x + y)" >>scaled.prm
  solve scaled.prm --mesh layers-2.2.msh --dim 2 | grep '^DoFs' >"dofs-$scale"
done
cmp dofs-* && echo "The same meshes."
