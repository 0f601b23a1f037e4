"""Earlier cases that share a report's symptom or mechanism, and the faults that recur."""

from classifiers.related.clues import Clues, clues_of
from classifiers.related.history import History, MemoryHistory

__all__ = ["Clues", "History", "MemoryHistory", "clues_of"]
