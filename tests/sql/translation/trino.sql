SELECT date_add('month', 1, sold), date_diff('day', TIMESTAMP '2024-12-01 23:00:00', seen), day_of_week(sold), date_format(seen, '%Y-%m'), qty / 2 FROM sale ORDER BY id
-- [["2025-02-28", 60, 5, "2025-01", 1], ["2025-02-05", 35, 7, "2025-01", 2], ["2025-01-30", 28, 1, "2024-12", 3], ["2025-04-30", 120, 1, "2025-04", null]]
