"""The running App against the fake GitHub, on loopback: `python -m benchmarks.service`."""
