# The ranks of a node divide its GPUs among them, and only the first on each opens it.
# shellcheck source=tests/cards/common.sh
source "$LOBATTO_SOURCE_DIR/tests/cards/common.sh"

share() {
  printf '\n%s\n' "$1"
  LD_LIBRARY_PATH=$fake_driver:${LD_LIBRARY_PATH:-} $LAUNCH card-tests "${@:2}" sharing
}

share "One card:" FAKE_CARDS="A 80 fine"
share "Two cards, and one that is too old:" FAKE_CARDS="K80 37 fine A 80 fine B 80 fine"
share "A card for each rank:" FAKE_CARDS="A 80 fine B 80 fine C 80 fine"
share "The only card is busy:" FAKE_CARDS="A 80 busy"
share "The CPU by request:" LOBATTO_DEVICE=cpu FAKE_CARDS="A 80 fine"
share "No room for shared memory:" LARGEST_FILE=1000000 FAKE_CARDS="A 80 fine"
