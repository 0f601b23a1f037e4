"""A small transformer that reads the few reports that the text model ranks highest."""
