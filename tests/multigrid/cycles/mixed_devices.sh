# One rank has a GPU and the other has none. Both must gather the same levels.

case=$LOBATTO_SOURCE_DIR/tests/multigrid/cycles/mixed_devices.prm
mpiexec -n 1 env LOBATTO_TEST_DEVICE=emulated multigrid_cycles "$case" : \
  -n 1 env LOBATTO_DEVICE=cpu multigrid_cycles "$case"
