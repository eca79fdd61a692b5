# The expected values come from matrices that deal.II assembled.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

meshes=$LOBATTO_TEST_DATA/meshes
solve --mesh "$meshes/sphere_r6.msh" --degree 3 | grep -E '^(DoFs|integral):'
solve --mesh "$meshes/example.msh" --degree 3 --dim 2 | grep -E '^(DoFs|integral):'
