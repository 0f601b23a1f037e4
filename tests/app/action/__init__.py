"""ARK as a GitHub Action."""
