"""ARK has none of the eight hazards: one module for each."""
