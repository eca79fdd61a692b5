# The heat equation against exact solutions, and its series of files.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

# The end is no multiple of the steps.
for step in 0.02 0.01 0.005; do
  section Time 'End = 0.803' "Step = $step" | cat heat.prm - >run.prm
  solve run.prm | tail -n 1
done | awk '{ if (last) printf "order %.1f\n", log(last / $4) / log(2); last = $4 }'

section Time 'End = 0.25' 'Step = 0.05' 'Steps per output = 2' | cat heat.prm - >run.prm
solve run.prm --output 'R&D.pvd' --summary run.json | grep '^step' | cut -d , -f 1
grep -o 'timestep="[^"]*"\|file="[^"]*"' 'R&D.pvd' | xargs -n 2
LC_ALL=C ls R*
grep -o '"equation": "heat"\|"steps": [0-9]*, "time": [0-9.]*' run.json

# Insulated, so the source and the flux stay: with the capacity 4, the integral is 1 + (2 + 6) t / 4.
{
  section Equation 'Type = heat' 'Source = 2' 'Initial value = 2 * z' 'Capacity = 4'
  section 'Boundary default' 'Type = neumann' 'Value = 1'
  section Time 'End = 0.5' 'Step = 0.1'
} >run.prm
integral run.prm --mesh cube.msh --refine 1
