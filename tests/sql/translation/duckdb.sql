SELECT strftime(seen, '%Y-%m-%d'), date_diff('month', DATE '2024-01-31', sold), date_diff('day', TIMESTAMP '2024-12-01 23:00:00', seen), dayofweek(sold), qty / 2, qty // 2 FROM sale ORDER BY weight, id
-- [["2025-04-01", 14, 121, 1, null, null], ["2025-01-05", 12, 35, 0, 2, 2], ["2025-01-31", 12, 61, 5, 1.5, 1], ["2024-12-30", 11, 29, 1, 3.5, 3]]
