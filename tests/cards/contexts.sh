# The program's own CUDA code works on another GPU, and keeps its context.
# shellcheck source=tests/cards/common.sh
source "$LOBATTO_SOURCE_DIR/tests/cards/common.sh"

on_fake_driver FAKE_CARDS="A 80 fine B 80 fine" contexts
