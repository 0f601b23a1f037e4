"""Earlier cases of one repository that share a report's symptom or mechanism."""

from classifiers.related.history import History, MemoryHistory

__all__ = ["History", "MemoryHistory"]
