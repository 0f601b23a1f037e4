"""The way in from a GitHub workflow: one event, the App's handlers, and a database that is lost."""
