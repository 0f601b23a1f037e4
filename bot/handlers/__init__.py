"""One module for each behaviour, with the events that it takes."""
