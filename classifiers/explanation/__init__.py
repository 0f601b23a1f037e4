"""What a finding means in this report: its variant, its chain, and its cause among the others."""
