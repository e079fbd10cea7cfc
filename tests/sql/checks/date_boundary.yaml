code: date_boundary
caught:
- SELECT COUNT(*) FROM loans WHERE lent_at BETWEEN '2024-04-01' AND '2024-06-30'
quiet:
- SELECT COUNT(*) FROM loans WHERE due_on <= '2024-04-30'
- SELECT COUNT(*) FROM loans WHERE lent_at < '2024-07-01'
