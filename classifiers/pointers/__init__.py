"""What a report says about the code: its files, its error texts and its version."""
