"""Tools that work on the contract itself: loading schemas, vendoring them, comparing two versions."""
