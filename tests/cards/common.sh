# What the tests of the CUDA back end share. They skip in a build without it.

fake_driver=$(dirname "$(command -v card-tests)")/../lib/fake-driver
if [[ ! -d $fake_driver ]]; then
  echo "Skipped: Lobatto was built without the CUDA Toolkit."
  exit 77
fi
unset LOBATTO_DEVICE
export LOBATTO_CACHE_DIR=$PWD/cache LOBATTO_SIMD=portable

on_fake_driver() { LD_LIBRARY_PATH=$fake_driver:${LD_LIBRARY_PATH:-} card-tests "$@" 2>&1; }
