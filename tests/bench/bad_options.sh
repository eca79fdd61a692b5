# A bad command line ends with one message and status 1.

refuse() {
  local status=0
  $LAUNCH lobatto-bench "$@" 2>errors || status=$?
  echo "status $status: $(grep '^lobatto-bench' errors)"
}

refuse --speed 3
refuse --degree
refuse --degree 2,11
refuse --size many
refuse --precision half
refuse --mesh absent.msh
refuse --kernel bisection --size 3 --lock absent/lock
