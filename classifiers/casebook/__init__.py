"""Public cases with their fixes, for a repository that has no history of its own yet."""

from classifiers.casebook.matching import Casebook, load_casebook

__all__ = ["Casebook", "load_casebook"]
