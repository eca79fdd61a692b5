# The expected values come from matrices that deal.II assembled.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

meshes=$LOBATTO_TEST_DATA/meshes
solve --mesh "$meshes/sphere_r6.msh" --degree 3 | grep -E '^(DoFs|integral):'
solve --mesh "$meshes/example.msh" --degree 3 --dim 2 | grep -E '^(DoFs|integral):'

for percent in 20 30 40; do
  head -c $(($(wc -c <"$meshes/example.msh") * percent / 100)) "$meshes/example.msh" >cut.msh
  refused --mesh cut.msh --dim 2
done
