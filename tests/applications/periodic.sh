# Q3 converges with the orders 4 and 3, and adaptive cycles keep the sides joined.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

solve periodic.prm | tail -n 2 | awk '{ printf "%d DoFs, orders %.1f and %.1f\n", $3, $5, $7 }'
sed 's/= global/= adaptive/' periodic.prm >adaptive.prm
solve adaptive.prm | errors_below 1e-2 | tail -n 2
