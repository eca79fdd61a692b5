card-tests launch-limits
