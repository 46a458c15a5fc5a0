"""Controls each hold one immutable `value`. They know no model."""
