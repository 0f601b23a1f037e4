"""Values in, Markdown or HTML out. Nothing here decides."""
