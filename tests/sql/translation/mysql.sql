SELECT DATE_FORMAT(seen, '%Y-%m %H:%i'), YEAR(sold), DAYOFWEEK(sold), WEEKDAY(sold), LAST_DAY(sold), DATE_SUB(sold, INTERVAL 1 MONTH), DATEDIFF(seen, '2024-12-01'), TIMESTAMPDIFF(MONTH, '2024-01-31', sold) FROM sale ORDER BY id
-- [["2025-01 09:30", 2025, 6, 4, "2025-01-31", "2024-12-31", 61, 12], ["2025-01 23:59", 2025, 1, 6, "2025-01-31", "2024-12-05", 35, 11], ["2024-12 00:00", 2024, 2, 0, "2024-12-31", "2024-11-30", 29, 10], ["2025-04 12:05", 2025, 2, 0, "2025-03-31", "2025-02-28", 121, 14]]

SELECT qty / 2, qty DIV 2, qty / 0, CONCAT(item, qty), GREATEST(qty, 3), item LIKE 'a%' FROM sale ORDER BY weight, id
-- [[3.5, 3, null, "Pear7", 7, 0], [null, null, null, null, null, null], [2, 2, null, "apple4", 4, 1], [1.5, 1, null, "Apple3", 3, 1]]
