# square.vtu is the unit square from GridOut::write_vtu, with serialize_triangulation. It holds a
# binary archive, which only the version of deal.II that wrote it is sure to read.
# shellcheck source=tests/applications/common.sh
source "$LOBATTO_SOURCE_DIR/tests/applications/common.sh"

if [[ $(solve --version) != *'deal.II 9.4.'* ]]; then
  echo "Skipped: square.vtu is from deal.II 9.4."
  exit 77
fi
sed '1s/^/\xef\xbb\xbf/; s/$/\r/' square.vtu >SQUARE.VTU
integral --mesh SQUARE.VTU --dim 2 --degree 8 --refine 2
