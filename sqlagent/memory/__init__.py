"""What was confirmed and learnt, for each database."""
