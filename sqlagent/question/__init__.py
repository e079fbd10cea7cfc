"""What a question mentions: stored values, defined terms and names."""
