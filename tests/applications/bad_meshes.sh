# A bad mesh ends with one message.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

refused --mesh absent.msh
refused --mesh .
refused --mesh tetrahedron.msh
refused --mesh cube.msh --dim 2
refused --mesh layers-4.1.msh
refused --mesh layers.geo

: >empty.msh
refused --mesh empty.msh
sed 's/ 7 8$/ 7 9/' cube.msh >index.msh
refused --mesh index.msh
sed 's/^7 1 1 1/7 1 1 1,5/' cube.msh >comma.msh
refused --mesh comma.msh

for mesh in layers-2.2.msh layers-4.1.msh layers.vtk layers.ucd layers.unv; do
  head -c $(($(wc -c <$mesh) * 6 / 10)) $mesh >"cut-$mesh"
  refused --mesh "cut-$mesh" --dim 2
done
head -n -1 layers.inp >cut.inp
refused --mesh cut.inp --dim 2
