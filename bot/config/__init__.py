"""Settings, credentials and `ark.yml`."""
