# Every parameter, selection and option of lobatto-solve 0.1, and every key of its summary.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/checks.sh"

# Paths in a parameter file start from its folder, and those of options from the current one.
mkdir case
cp "$frozen"/*.prm "$frozen"/*.msh case

# run_is MESH EQUATION DIMENSION DEGREE CYCLES
run_is() {
  matches mesh "\"(.*/)?$1\""
  matches equation "\"$2\""
  matches dimension "$3"
  matches degree "$4"
  matches device '".+"'
  matches ranks 1
  matches "cycles.$5.cells" ''
}

# cycle_is NUMBER CELLS DOFS TOLERANCE
cycle_is() {
  matches "cycles.$1.cells" "$2"
  matches "cycles.$1.dofs" "$3"
  matches "cycles.$1.iterations" '[1-9][0-9]*'
  within "cycles.$1.residual" 0 "$4"
  within "cycles.$1.setup_seconds" 0 1e6
  within "cycles.$1.solve_seconds" 0 1e6
}

# errors_below NUMBER BOUND
errors_below() {
  within "cycles.$1.l2_error" 0 "$2"
  within "cycles.$1.h1_seminorm_error" 0 "10 * $2"
}

lobatto-solve case/ring.prm >log
read_json case/ring.json
run_is hyper_shell poisson 2 4 2
cycle_is 0 32 576 1e-12
cycle_is 1 '[0-9]+' '[0-9]+' 1e-12
within cycles.1.cells 33 127
for cycle in 0 1; do
  near cycles.$cycle.integral.0 '7.5 * 3.14159265359' 1e-4
  errors_below $cycle 1e-4
  contains case/ring-$((cycle + 1)).vtu '<VTKFile' 'Name="u"' 'Name="material_id"'
done
contains log 'cells: 32' 'DoFs: 576' 'iterations:' 'set-up time:' 'solve time:' 'integral: 23.56'
echo "Poisson on a ring: ok"

lobatto-solve case/periodic.prm --device cpu --output periodic.pvtu --summary periodic.json >log
read_json periodic.json
run_is box.msh helmholtz 3 2 2
matches device '"CPU.*"'
cycle_is 0 8 125 1e-9
cycle_is 1 64 729 1e-9
for cycle in 0 1; do
  near cycles.$cycle.integral.0 '8 + 1 / 6' 1e-6
  errors_below $cycle 1e-6
done
contains "$(sed -n 's/.*Source="\([^"]*\)".*/\1/p' periodic.pvtu)" 'NumberOfCells="64"' 'Name="u"'
[[ ! -e case/replaced.vtu && ! -e case/replaced.json ]] || fail "The options were ignored."
echo "Helmholtz in a periodic box: ok"

lobatto-solve case/elastic.prm >log
read_json case/elastic.json
run_is box.msh elasticity 3 2 1
matches device '"CPU.*"'
cycle_is 0 8 375 1e-9
near cycles.0.integral.0 '146 / 3' 1e-5
near cycles.0.integral.1 0 1e-5
near cycles.0.integral.2 0 1e-5
errors_below 0 1e-5
echo "Elasticity: ok"

# The integral is a quarter of a square's torsion constant, from its series.
lobatto-solve --mesh case/square.msh --dim 2 --degree 4 --refine=3 --device auto \
  --output square.vtu --summary square.json >log
read_json square.json
run_is square.msh poisson 2 4 1
cycle_is 0 64 1089 1e-9
near cycles.0.integral.0 0.0351442537 1e-7
contains square.vtu 'NumberOfCells="64"'
echo "Options alone: ok"

# The template runs as it is, which shows on a GPU. Without one, only the device is refused.
lobatto-solve --print-parameters >template.prm
contains template.prm 'subsection Mesh' 'set Degree' 'subsection Boundary default'
status=0
lobatto-solve template.prm --device cuda --summary gpu.json >log 2>message || status=$?
if ((status == 0)); then
  read_json gpu.json
  matches device '".+"'
  [[ $(value_of device) != '"CPU'* ]] || fail "--device cuda ran on the CPU."
elif ((status != 1)) || ! grep -qE 'CUDA|GPU' message; then
  fail "--device cuda ended with the status $status: $(<message)"
fi
echo "Template and GPU: ok"

lobatto-solve --version >version
grep -qE '^lobatto-solve [0-9]+\.[0-9]+' version || fail "The version is $(<version)."
lobatto-solve --help >usage
contains usage --mesh --dim --degree --refine --device --output --summary --print-parameters
echo "Version and help: ok"
