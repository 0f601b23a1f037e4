"""The way in from the command line: exports, report files and reading GitHub."""
