"""What an earlier release stored and queued opens whole."""
