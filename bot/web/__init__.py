"""The HTTP side of `ark serve`."""
