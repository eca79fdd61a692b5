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

sed -E '/^.Elements/ { n; s/.*/2/; n; p; }' cube.msh >twice.msh
refused --mesh twice.msh

# Each format, with the other dimension and with other cells.
refused --mesh layers.inp
refused --mesh layers.unv
sed 's/CPS4/C3D4/' layers.inp >tetrahedra.inp
refused --mesh tetrahedra.inp --dim 2
sed 's/CPS4/CPS8R/' layers.inp >quadratic.inp
refused --mesh quadratic.inp --dim 2
sed -E 's/^([0-9]+), ([0-9.]+), ([0-9.]+)$/&, \2/; s/CPS4/S4R/' layers.inp >tilted.inp
refused --mesh tilted.inp --dim 2
{
  echo '*Node'
  awk 'NF == 4 { print $1 ", " $2 ", " $3 ", " $4 }' cube.msh
  printf '*Element, type=C3D8R\n1, 1, 2, 3, 4, 5, 6, 7, 8\n'
} >cube.inp
refused --mesh cube.inp --dim 2
integral --mesh cube.inp --device cpu

printf '%s\n' 'VARIABLES = "X" "Y"' 'ZONE N=4, E=1, F=FEPOINT, ET=QUADRILATERAL' '0 0' '1 0' '1 1' '0 1' >cut.dat
refused --mesh cut.dat --dim 2
refused --mesh cut.dat
echo '1 2 3 4' | cat cut.dat - >square.dat
integral --mesh square.dat --dim 2 --device cpu
echo '1 2 3 9' | cat cut.dat - >index.dat
refused --mesh index.dat --dim 2

# The last two lines of the head are titles, which may be empty.
printf '%s\n' 'DEAL 003:003' 1 4 4 0 65536 1 5 1 '' '' '0 1 2 3' '0 0 0' '1 0 0' '1 1 0' '0 1 0' >square.xda
integral --mesh square.xda --dim 2 --device cpu
refused --mesh square.xda
sed 's/^0 1 2 3/0 1 2 9/' square.xda >index.xda
refused --mesh index.xda --dim 2
for n_lines in 5 14; do
  head -n $n_lines square.xda >cut.xda
  refused --mesh cut.xda --dim 2
done
