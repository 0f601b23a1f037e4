"""What the reviewer is asked, and how its answer is read."""
