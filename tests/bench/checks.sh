# Each kernel and mesh passes the benchmark's own check, at a small size. No time is looked at.
set -euo pipefail

verdicts() {
  $LAUNCH lobatto-bench --format json "$@" |
    grep -oE '"(kernel|precision|mesh|dim|block|check)": [^,}]*' |
    awk -F': ' '{ gsub(/"/, "", $2); printf "%s%s", $2, ($1 == "\"check\"" ? "\n" : " ") }'
}

verdicts --kernel laplace,solve --mesh cube,distorted,shell,refined-ball,kershaw --dim 2,3 \
  --degree 2 --size 4e3
verdicts --kernel variable-laplace,mass,helmholtz,elasticity,gradient,bp1,bp3,bp5,solve \
  --mesh distorted --degree 2 --size 1e3 --precision double,float
verdicts --kernel laplace,cellwise-laplace --mesh pinned,turned --dim 2,3 --degree 2 --size 4e3
verdicts --kernel neo-hooke,wave,heat --mesh refined-ball,shell --dim 2,3 --degree 3 --size 2e3
verdicts --kernel stokes,stokes-solve,sinkers --mesh cube,refined-ball --dim 2,3 --degree 2 --size 2e3
verdicts --kernel dg-laplace,dg-solve,euler --mesh distorted,refined-ball --dim 2,3 --degree 2 --size 1e3
verdicts --kernel trilinos-amg --degree 2 --size 4e3 --lock lock
verdicts --kernel hard --degree 2 --size 2e3 \
  --problem unrefined-elastic,stretched-100-free,anisotropic,layer,inclusions,kershaw-0.05,fins,plate
verdicts --kernel solve --mesh layer --dim 2 --size 4e3 --smoothing lines,cells --coarsening algebraic
verdicts --kernel wait --mesh refined-ball --dim 2 --degree 2 --size 2e3
verdicts --kernel adaptive --degree 1 --size 1
verdicts --kernel bisection --size 1,100 --precision double,float
verdicts --kernel scaling,sparse-vmult --size 2e4 --block-size 1,3
