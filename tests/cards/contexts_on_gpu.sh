# The same as contexts.sh, with the machine's own driver.
# shellcheck source=tests/cards/common.sh
source "$LOBATTO_SOURCE_DIR/tests/cards/common.sh"

card-tests contexts
