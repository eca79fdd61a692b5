# One rank has a GPU and the other has none. Both must gather the same levels.

# Only one rank can make the folder.
# shellcheck disable=SC2016
LOBATTO_DEVICE=cpu $LAUNCH sh -c 'mkdir gpu && export LOBATTO_TEST_DEVICE=emulated
  exec lobatto-tests cycles "$LOBATTO_SOURCE_DIR/tests/multigrid/cycles/mixed_devices.prm"'
