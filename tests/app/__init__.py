"""The real server process against the fake GitHub."""
