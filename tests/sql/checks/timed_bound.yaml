code: date_boundary
caught:
- SELECT COUNT(*) FROM loans WHERE due_on IN ('2024-02-15 00:00:00', '2024-04-30 00:00:00')
- SELECT COUNT(*) FROM loans WHERE due_on < datetime('2025-03-20', 'start of month')
quiet:
- SELECT COUNT(*) FROM loans WHERE due_on >= datetime('2024-02-22 09:00', '-7 days')
- SELECT COUNT(*) FROM loans WHERE lent_at >= '2024-01-15 00:00:00'
