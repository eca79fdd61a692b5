# NVRTC compiles although the loader knows nothing of the toolkit's folder.
# shellcheck source=tests/cards/common.sh
source "$LOBATTO_SOURCE_DIR/tests/cards/common.sh"

program=$(command -v card-tests)
ldd "$program" >libraries
loader=$(grep -o '/[^ ]*/ld-linux[^ ]*' libraries | tail -n 1)
# Links to all that the program needs to start, which NVRTC's built-ins are not among.
mkdir links
awk '$2 == "=>" && $1 !~ /\// && $1 != "libcuda.so.1" { print $3 }' libraries | xargs ln -s -t links

choose_with() {
  "$loader" --inhibit-cache --library-path "$PWD/$1:$PWD/links:$fake_driver" "$program" \
    FAKE_CARDS="T4 75 fine" automatic 2>&1
}

echo "A copy of NVRTC with no built-ins beside it:"
mkdir alone
cp --dereference links/libnvrtc.so* alone
choose_with alone | grep -oE 'runs no kernel|libnvrtc-builtins|automatic: .*' | uniq

echo "NVRTC in its toolkit:"
choose_with links
