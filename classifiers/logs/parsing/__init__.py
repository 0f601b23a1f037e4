"""Turns text into a trace of events. Nothing here knows a hazard."""
