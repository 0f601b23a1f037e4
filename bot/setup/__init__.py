"""What `ark serve` does until it has credentials: it registers the App from a manifest."""
