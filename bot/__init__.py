"""The outside world: command line, web server, jobs, GitHub and storage."""
