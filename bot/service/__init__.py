"""Starting and wiring the App's process."""
