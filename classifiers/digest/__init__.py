"""A period's figures."""
