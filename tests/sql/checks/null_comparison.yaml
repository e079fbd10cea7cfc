code: null_comparison
caught:
- SELECT COUNT(*) FROM members WHERE sponsor_id = NULL
quiet:
- SELECT COUNT(*) FROM members WHERE sponsor_id IS NULL
