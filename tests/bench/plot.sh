# The plot takes the products' rows, and none from other tables. A stand-in shows what gnuplot gets.

ln -s "$(command -v cat)" gnuplot
lobatto-bench --kernel laplace,solve,bisection,sparse-vmult --mesh cube,distorted --degree 1,2 --size 300 |
  PATH=$PWD:$PATH "$LOBATTO_SOURCE_DIR/applications/bench/plot" degree |
  awk '/^ROWS/ { done = 1 } NR > 1 && !done { print $1, $2 }'
