"""Work that no single report asks for: installations, history, digests and catching up."""
