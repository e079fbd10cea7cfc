code: type_mismatch
caught:
- SELECT COUNT(*) FROM loans WHERE scanned_at >= '2025-01-01'
- SELECT strftime('%Y', scanned_at) FROM loans
quiet:
- SELECT date(scanned_at, 'unixepoch'), strftime('%Y', scanned_at, 'unixepoch') FROM loans
