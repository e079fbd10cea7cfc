code: type_mismatch
caught:
- SELECT COUNT(*) FROM loans WHERE lent_at >= '2025'
quiet:
- SELECT COUNT(*) FROM loans WHERE lent_at >= '2025-01-01'
