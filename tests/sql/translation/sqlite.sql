SELECT id FROM sale WHERE strftime('%Y', sold) = '2025' AND strftime('%m', noted) IN ('01', '03') ORDER BY id
-- [[1], [2], [4]]

SELECT strftime('%Y-%m', sold) AS month, SUM(qty) AS n FROM sale GROUP BY month HAVING n > 2 ORDER BY month
-- [["2024-12", 7], ["2025-01", 7]]

SELECT strftime('%Y-%m', noted), COUNT(*) FROM sale GROUP BY strftime('%Y-%m', noted) ORDER BY 1
-- [["2024-12", 1], ["2025-01", 2], ["2025-03", 1]]

SELECT strftime('%Y-%W', sold), strftime('%w', noted), strftime('%H:%M', seen), strftime('%H', sold), strftime('%j', seen) FROM sale ORDER BY id
-- [["2025-04", "5", "09:30", "00", "031"], ["2025-00", "0", "23:59", "00", "005"], ["2024-53", "1", "00:00", "00", "365"], ["2025-13", "1", "12:05", "00", "091"]]

SELECT id FROM sale WHERE date(seen) BETWEEN '2025-01-01' AND '2025-01-31' AND date(noted) >= '2025-01-01' AND sold < '2025-02-01' ORDER BY id
-- [[1], [2]]

SELECT CAST(strftime('%m', sold) AS INTEGER), (strftime('%m', sold) + 2) / 3, 2030 - strftime('%Y', noted), strftime('%s', seen) FROM sale ORDER BY id
-- [[1, 1, 5, "1738315800"], [1, 1, 5, "1736121599"], [12, 4, 6, "1735516800"], [3, 1, 5, "1743509100"]]

SELECT date(sold, '+1 month'), date(seen, 'start of month', '+1 month', '-1 day'), date(noted, 'weekday 0', '-6 days'), datetime(seen, '-90 minutes'), date(sold, '+' || qty || ' days'), date(sold, '-1 year') FROM sale ORDER BY id
-- [["2025-03-03", "2025-01-31", "2025-01-27", "2025-01-31 08:00:00", "2025-02-03", "2024-01-31"], ["2025-02-05", "2025-01-31", "2024-12-30", "2025-01-05 22:29:59", "2025-01-09", "2024-01-05"], ["2025-01-30", "2024-12-31", "2024-12-30", "2024-12-29 22:30:00", "2025-01-06", "2023-12-30"], ["2025-05-01", "2025-04-30", "2025-03-31", "2025-04-01 10:35:00", null, "2024-03-31"]]

SELECT julianday(sold) - julianday('2024-12-01'), ROUND((julianday(seen) - julianday(sold)) * 24, 2), CAST(julianday(seen) AS INTEGER) FROM sale ORDER BY id
-- [[61, 9.5, 2460706], [35, 24, 2460681], [29, 0, 2460674], [120, 36.08, 2460767]]

SELECT COUNT(*), date('2025-01-31', '+1 month') FROM sale WHERE sold < date('now', '-7 days') AND seen < datetime('now') AND noted < date('now')
-- [[4, "2025-03-03"]]

SELECT date(paid_at, 'unixepoch'), strftime('%H', paid_at, 'unixepoch') FROM sale ORDER BY id
-- [["2025-01-31", "09"], ["2025-01-05", "23"], ["2024-12-30", "00"], ["2025-04-01", "12"]]

SELECT substr(sold, 1, 7), substr(item, -2), item || '-' || qty FROM sale WHERE sold LIKE '2025%' AND sold >= '2025-01' ORDER BY id
-- [["2025-01", "le", "Apple-3"], ["2025-01", "le", "apple-4"], ["2025-03", null, null]]

SELECT qty / 2, -qty / 2, (price + 0.5) / 3, qty / (id - 1), 100.0 * qty / 7, CAST(qty AS REAL) / 3, qty % 2, CAST(weight AS INTEGER), ROUND(weight), ROUND(weight / 3, 2) FROM sale ORDER BY id
-- [[1, -1, 3.5, null, 42.857143, 1, 1, 2, 3, 0.83], [2, -2, 2.583333, 4, 57.142857, 1.333333, 0, 1, 2, 0.58], [3, -3, 1.2, 3, 100, 2.333333, 1, null, null, null], [null, null, 0.83, null, null, null, null, 0, 0, 0.08]]

SELECT AVG(qty), AVG(price), SUM(qty) / COUNT(*), SUM(qty > 2), AVG(rush), SUM(rush), total(qty), SUM(qty) FILTER (WHERE rush = 1), ROUND(100.0 * SUM(rush) / COUNT(*), 3) FROM sale
-- [[4.666667, 5.585, 3, 3, 0.5, 2, 14, 10, 50]]

WITH c AS (SELECT rush, COUNT(*) AS N FROM sale GROUP BY rush) SELECT SUM(n) / 3, MAX(c.n) / 2 FROM C
-- [[1, 1]]

SELECT id FROM sale WHERE item LIKE 'ap%' AND item NOT LIKE '%X%' AND qty AND qty <> '9' ORDER BY id
-- [[1], [2]]

SELECT id, max(qty, 3), min(weight, 2), COALESCE(qty, 0), IIF(rush, 'y', 'n') FROM sale ORDER BY weight, id
-- [[3, 7, null, 7, "y"], [4, null, 0.25, 0, "n"], [2, 4, 1.75, 4, "n"], [1, 3, 2, 3, "y"]]

SELECT group_concat(qty), MAX(rush) FROM (SELECT * FROM SALE WHERE ID = 1)
-- [["3", 1]]

SELECT CASE strftime('%w', sold) WHEN '0' THEN 'sunday' ELSE 'other' END AS d, COUNT(*) FROM sale GROUP BY d ORDER BY d
-- [["other", 3], ["sunday", 1]]

SELECT id FROM sale WHERE item = 'APPLE' COLLATE NOCASE ORDER BY id
-- [[1], [2]]

SELECT strftime('%Y-%m', sold) m, SUM(price) t, LAG(SUM(price)) OVER (ORDER BY strftime('%Y-%m', sold)) FROM sale GROUP BY m ORDER BY m
-- [["2024-12", 3.1, null], ["2025-01", 17.25, 3.1], ["2025-03", 1.99, 17.25]]

SELECT strftime('%Y', sold) || '-Q' || ((CAST(strftime('%m', sold) AS INTEGER) + 2) / 3) AS q, ROUND(AVG(price * qty), 2) FROM sale GROUP BY q ORDER BY q
-- [["2024-Q4", 21.7], ["2025-Q1", 29.5]]

SELECT ROUND(AVG(julianday(seen) - julianday(noted)), 1), MAX(julianday(sold)) - MIN(julianday(sold)), julianday(MAX(sold)) - julianday(MIN(sold)) FROM sale
-- [[0.7, 91, 91]]

SELECT id FROM sale WHERE sold >= (SELECT date(MAX(sold), '-2 months') FROM sale) AND sold BETWEEN '2025-02-01' AND '2025-04-31' ORDER BY 1
-- [[4]]

SELECT ROUND(SUM(CASE WHEN rush = 1 THEN 1 ELSE 0 END) * 100.0 / COUNT(*), 2), ROUND(SUM(weight) / (SELECT SUM(qty) FROM sale) * 100, 1), IFNULL(SUM(qty), 0), CAST(SUM(qty) AS FLOAT) / COUNT(id) FROM sale
-- [[50, 32.1, 14, 3.5]]

SELECT printf('%.2f', price), printf('%02d', id) FROM sale ORDER BY id
-- [["10.00", "01"], ["7.25", "02"], ["3.10", "03"], ["1.99", "04"]]

SELECT id FROM sale WHERE strftime('%Y-%m', sold) BETWEEN '2025-01' AND '2025-02' AND strftime('%H', seen) >= '09' AND CAST(noted AS TEXT) > '2025' AND time(seen) > '10:00' UNION SELECT 9 ORDER BY id
-- [[2], [9]]

SELECT id, (qty > 3) IS NOT TRUE, rush = '1' FROM sale ORDER BY id
-- [[1, 1, 1], [2, 0, 0], [3, 0, 1], [4, 1, 0]]
