# The files of a run, which a failed run leaves as they are.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

count_cells() { grep -aoh 'NumberOfCells="[0-9]*"' "$@" | awk -F '"' '{ n += $2 } END { print n, "cells" }'; }

mkdir out
cp layers-2.2.msh 'a "quoted\" é.msh'
solve layers.prm --mesh 'a "quoted\" é.msh' --output out/u.vtu --summary out/run.json >log
count_cells out/u.vtu
grep -ao 'Name="\(u\|material_id\)"' out/u.vtu | sort -ur
sed -E 's/("(device|ranks|iterations|residual|s[a-z]*_seconds)": )("[^"]*"|[^,]*)/\1_/g' out/run.json

solve layers.prm --output 'out/R&D.pvtu' >log
mapfile -t pieces < <(sed -n 's|.*Source="\(.*\)".*|out/\1|p' 'out/R&D.pvtu' | sed 's/&amp;/\&/')
count_cells "${pieces[@]}"

cp -r out before
sed 's/Value = 1/Value = 1 \/ (x - 2)/' layers.prm >bad.prm
refused_with 'must be finite' bad.prm --output out/u.vtu --summary out/run.json
diff -r before out && echo "The folder is unchanged."
