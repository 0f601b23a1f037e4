"""The one reader of Markdown, and redaction."""
