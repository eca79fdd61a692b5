bash "$LOBATTO_SOURCE_DIR/tests/release/0.1/bench.sh"
