"""What the analyst can call, and the checks on what it then writes."""
