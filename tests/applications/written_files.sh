# The files of a run, which a failed run leaves as they are.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

count_cells() { grep -aoh 'NumberOfCells="[0-9]*"' "$@" | awk -F '"' '{ n += $2 } END { print n, "cells" }'; }

mkdir out
# JSON cannot hold the byte that is no UTF-8.
mesh='a "quoted\" é'$'\xe9.msh'
cp layers-2.2.msh "$mesh"
solve layers.prm --mesh "$mesh" --output out/u.vtu --summary out/run.json >log
count_cells out/u.vtu
grep -ao 'Name="\(u\|material_id\)"' out/u.vtu | sort -ur
sed -E 's/("(device|ranks|iterations|residual|s[a-z]*_seconds)": )("[^"]*"|[^,]*)/\1_/g
  s/("setup_phases": .)("[a-z-]+": [0-9.e-]+(, )?)+/\1_/' out/run.json

solve layers.prm --output 'out/R&D.pvtu' >log
mapfile -t pieces < <(sed -n 's|.*Source="\(.*\)".*|out/\1|p' 'out/R&D.pvtu' | sed 's/&amp;/\&/')
count_cells "${pieces[@]}"

cp -r out before
sed 's/Value = 1/Value = 1 \/ (x - 2)/' layers.prm >bad.prm
refused_with 'must be finite' bad.prm --output out/u.vtu --summary out/run.json
diff -r before out && echo "The folder is unchanged."

# A limit on the size of files stands in for a full disk. MPI's shared memory must stay below it, and
# that of a shared GPU would not.
(
  export OMPI_MCA_btl_vader_segment_size=2097152 OMPI_MCA_btl_sm_segment_size=2097152
  LAUNCH="$LAUNCH env --ignore-signal=XFSZ prlimit --fsize=2500000"
  refused layers.prm --device cpu --refine 6 --degree 4 --output out/u.vtu | sed 's|/.*/out/|out/|'
)
diff -r before out && echo "The folder is unchanged."

chmod 600 out/u.vtu
solve layers.prm --output out/u.vtu >log
stat -c %a out/u.vtu

# The coefficient turns negative at the points of the third mesh.
printf 'subsection Refinement\n set Cycles = 4\n set Strategy = global\nend\n' | cat only_fluxes.prm - |
  sed 's/Exact solution.*/Diffusion = x - 0.005/' >late.prm
refused_with 'Diffusion must be positive' late.prm --summary out/run.json
cmp before/run.json out/run.json && grep -o '"cells": [0-9]*' out/run.partial.json
mkdir out/taken.partial.json
refused layers.prm --summary out/taken.json
