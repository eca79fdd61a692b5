# Each format is read, also as Windows and other editors save it.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

folder="pièce d'essai"
mkdir "$folder"
cp layers.ucd ucd.inp
for mesh in layers-4.1.msh cubit.inp layers.ucd ucd.inp layers.vtk; do
  roughen $mesh >"$folder/${mesh^^}"
  sed "s/layers-2.2.msh/${mesh^^}/" layers.prm >clean.prm
  roughen clean.prm >"$folder/LAYERS.PRM"
  echo "$mesh $(integral "$folder/LAYERS.PRM")"
done

# These files have no ids. The series for a 2 x 1 rectangle gives 0.1143408386, and for the unit
# square 0.0351442537. In an XDA file, empty lines count.
sed 's/$/\r/' square.xda >"$folder/SQUARE.XDA"
tr '\n' '\r' <square.dat >"$folder/SQUARE.DAT"
for mesh in layers.unv square.mphtxt square.xda square.dat; do
  [[ -f $folder/${mesh^^} ]] || roughen $mesh >"$folder/${mesh^^}"
  echo "$mesh $(integral --mesh "$folder/${mesh^^}" --dim 2 --degree 8 --refine 2)"
done
