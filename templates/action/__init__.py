"""What ARK writes for a workflow's run."""
