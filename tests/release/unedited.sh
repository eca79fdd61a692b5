# No frozen file has been changed, added or removed. If this fails, restore the file: the change
# that asked for the edit breaks users' programs too.
cd "$LOBATTO_SOURCE_DIR/tests/release" || exit

for list in *.sha256; do
  version=${list%.sha256}
  find "$version" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | diff "$list" - >&2
  echo "$version is unedited."
done
