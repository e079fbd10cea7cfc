"""Row rules become a condition for each table that they reach."""
