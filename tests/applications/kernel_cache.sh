# A kernel cache that is new, damaged or cannot be written changes no result.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

export LOBATTO_DEVICE=cuda LOBATTO_CACHE_DIR=$PWD/probe
if ! lobatto-solve layers.prm >/dev/null 2>message; then
  cat message
  grep -q 'There is no CUDA device' message && exit 77
fi

LOBATTO_CACHE_DIR=$PWD/cache
echo "new $(integral layers.prm)"
echo "files that are no kernel: $(find cache -type f ! -name '*.kernel' | wc -l)"
truncate --size 1000 cache/*.kernel
echo "damaged $(integral layers.prm)"
LOBATTO_CACHE_DIR=$PWD/layers.prm/cache
echo "not writable $(integral layers.prm)"
