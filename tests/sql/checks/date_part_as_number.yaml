code: type_mismatch
caught:
- SELECT COUNT(*) FROM loans WHERE strftime('%Y', lent_at) = 2024
- SELECT COUNT(*) FROM loans WHERE strftime('%m', lent_at) = '5'
quiet:
- SELECT COUNT(*) FROM loans WHERE strftime('%Y', lent_at) = '2024'
