# Every option, kernel and mesh of lobatto-bench 0.1. It checks each result that it times.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/checks.sh"

on_meshes=laplace,variable-laplace,mass,helmholtz,elasticity,gradient,bp1,bp3,bp5,solve,trilinos-amg
lobatto-bench --kernel $on_meshes,bisection,scaling,sparse-vmult --mesh "$frozen/square.msh" \
  --dim 2 --degree 2 --refine 2 --size 100 --precision double --device cpu --smoother-degree 3 \
  --block-size 2 --summary --format json --lock lock >rows.json 2>levels || fail "$(<levels)"
read_json rows.json

# Sets `row` to the number of a kernel's first row.
find_row() {
  row=$(awk -v name="\"$1\"" '$1 ~ /^[0-9]+\.kernel$/ && $2 == name { print int($1); exit }' values)
  matches "$row.check" '"ok"'
}

for kernel in ${on_meshes//,/ } bisection scale-rows scale-columns scale-both sparse-vmult; do
  find_row "$kernel"
done
matches "$row.block" 2
find_row solve
matches "$row.mesh" '"square.msh"'
matches "$row.dim" 2
matches "$row.degree" 2
matches "$row.DoFs" 81
matches "$row.precision" '"double"'
matches "$row.device" '"CPU.*"'
matches "$row.smoother" 3
within "$row.ms" 0 1e9
contains levels 81
[[ -e lock ]] || fail "--lock made no file."
echo "Kernels and options: ok"

meshes=(cube distorted shell refined-ball kershaw)
lobatto-bench --mesh "$(IFS=, && echo "${meshes[*]}")" --dim 2 --size 300 --precision float \
  --device auto --format table >rows.txt
contains rows.txt laplace float "${meshes[@]}"
echo "Meshes: ok"
