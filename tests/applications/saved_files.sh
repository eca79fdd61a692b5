# Files as people save them give the result of clean ones.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

# A byte-order mark, tabs, trailing blanks, Windows line ends, empty lines, and no final newline.
roughen() {
  printf '\xef\xbb\xbf'
  sed 's/ /\t/g; s/$/  \r\n\r/' "$1" | head -c -4
}

folder="pièce d'essai"
mkdir "$folder"
for mesh in layers-2.2.msh layers-4.1.msh layers.ucd layers.vtk; do
  roughen $mesh >"$folder/${mesh^^}"
  sed "s/layers-2.2.msh/${mesh^^}/" layers.prm >clean.prm
  roughen clean.prm >"$folder/LAYERS.PRM"
  echo "$mesh $(integral "$folder/LAYERS.PRM")"
done

tr '\n' '\r' <layers-2.2.msh >"$folder/layers-2.2.msh"
tr '\n' '\r' <layers.prm >"$folder/layers.prm"
echo "carriage returns alone $(integral "$folder/layers.prm")"

# An unused node is no sign of a cut if another section follows the cells.
sed '/^\*Node/a 99, 5, 5' layers.inp >unused.inp
echo '*End Part' >>unused.inp
echo "unused node $(integral --mesh unused.inp --dim 2 --degree 8 --refine 2)"

# These two files have no ids. The series for a 2 x 1 rectangle gives 0.1143408386.
for mesh in layers.inp layers.unv; do
  roughen $mesh >"$folder/${mesh^^}"
  echo "$mesh $(integral --mesh "$folder/${mesh^^}" --dim 2 --degree 8 --refine 2)"
done
