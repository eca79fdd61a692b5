# A bad mesh ends with one message. tests/mesh_files has the many causes.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

refused --mesh absent.msh
refused --mesh .
refused --mesh layers.geo
: >empty.msh
refused --mesh empty.msh
refused --mesh tetrahedron.msh
head -n -6 square.mphtxt >cut.mphtxt
refused_with 'Cannot read cut.mphtxt as a 2D mesh' --mesh cut.mphtxt --dim 2

sed 's/MaterialID/region/' layers.vtk >region.vtk
refused layers.prm --mesh region.vtk
