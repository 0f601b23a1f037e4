"""Durable work: what there is to do, whose turn it is, and what a failure means."""
