SELECT date_trunc('month', seen), date_trunc('week', sold), date_trunc('quarter', sold), date_trunc('year', seen), date_trunc('hour', seen) FROM sale ORDER BY id
-- [["2025-01-01", "2025-01-27", "2025-01-01", "2025-01-01", "2025-01-31 09:00:00"], ["2025-01-01", "2024-12-30", "2025-01-01", "2025-01-01", "2025-01-05 23:00:00"], ["2024-12-01", "2024-12-30", "2024-10-01", "2024-01-01", "2024-12-30"], ["2025-04-01", "2025-03-31", "2025-01-01", "2025-01-01", "2025-04-01 12:00:00"]]

SELECT extract(year FROM sold), extract(dow FROM sold), extract(isodow FROM seen), extract(week FROM sold), date_part('quarter', sold), extract(epoch FROM seen), extract(month FROM sold) / 8 FROM sale ORDER BY id
-- [[2025, 5, 5, 5, 1, 1738315800, 0.125], [2025, 0, 7, 1, 1, 1736121599, 0.125], [2024, 1, 1, 1, 4, 1735516800, 1.5], [2025, 1, 2, 14, 1, 1743509100, 0.375]]

SELECT sold - DATE '2024-12-01', sold + 3, sold + INTERVAL '1 month', seen - INTERVAL '1 year 2 hours', sold + qty * INTERVAL '1 day', sold - (qty || ' days')::interval, seen + INTERVAL '1 month' FROM sale ORDER BY id
-- [[61, "2025-02-03", "2025-02-28", "2024-01-31 07:30:00", "2025-02-03", "2025-01-28", "2025-02-28 09:30:00"], [35, "2025-01-08", "2025-02-05", "2024-01-05 21:59:59", "2025-01-09", "2025-01-01", "2025-02-05 23:59:59"], [29, "2025-01-02", "2025-01-30", "2023-12-29 22:00:00", "2025-01-06", "2024-12-23", "2025-01-30"], [120, "2025-04-03", "2025-04-30", "2024-04-01 10:05:00", null, null, "2025-05-01 12:05:00"]]

SELECT extract(epoch FROM seen - sold) / 3600, extract(day FROM seen - TIMESTAMP '2024-01-01 12:00:00'), extract(year FROM age(sold, DATE '2000-01-31')), extract(month FROM age(sold, DATE '2000-01-31')) FROM sale ORDER BY id
-- [[9.5, 395, 25, 0], [23.999722, 370, 24, 11], [0, 363, 24, 10], [36.083333, 456, 25, 2]]

SELECT to_char(sold, 'YYYY-MM'), to_char(seen, 'Dy, FMDD Mon YY HH12:MI AM'), to_char(sold, 'YYYY"Q"Q'), to_char(sold, 'FMMonth'), to_char(sold, 'Day') FROM sale ORDER BY id
-- [["2025-01", "Fri, 31 Jan 25 09:30 AM", "2025Q1", "January", "Friday   "], ["2025-01", "Sun, 5 Jan 25 11:59 PM", "2025Q1", "January", "Sunday   "], ["2024-12", "Mon, 30 Dec 24 12:00 AM", "2024Q4", "December", "Monday   "], ["2025-03", "Tue, 1 Apr 25 12:05 PM", "2025Q1", "March", "Monday   "]]

SELECT id FROM sale WHERE seen <= '2025-01-31' OR seen = sold + 0 OR seen - sold > INTERVAL '20 hours' ORDER BY id
-- [[2], [3], [4]]

SELECT qty / 2, price / 4, (weight + 0.1)::int, (qty::numeric / 3)::numeric(10, 2), price % 3, greatest(qty, weight), concat(item, qty), left(item, 2), split_part(item, 'p', 2) FROM sale ORDER BY id
-- [[1, 2.5, 3, 1, 1, 3, "Apple3", "Ap", ""], [2, 1.8125, 2, 1.33, 1.25, 4, "apple4", "ap", ""], [3, 0.775, null, 2.33, 0.1, 7, "Pear7", "Pe", ""], [null, 0.4975, 0, null, 1.99, 0.25, "", null, null]]

SELECT id, item LIKE 'A%', item ILIKE 'A%', item NOT LIKE '_pp%', qty = ANY(ARRAY[3, 4]) FROM sale ORDER BY weight DESC, 1
-- [[3, 0, 0, 1, 0], [1, 1, 1, 0, 1], [2, 0, 1, 0, 1], [4, null, null, null, null]]

SELECT id, weight FROM sale ORDER BY 2, 1
-- [[4, 0.25], [2, 1.75], [1, 2.5], [3, null]]

SELECT DISTINCT ON (rush) rush, id FROM sale ORDER BY rush, sold DESC LIMIT 2
-- [[0, 4], [1, 1]]

SELECT n FROM generate_series(1, 5, 2) AS g(n) ORDER BY n
-- [[1], [3], [5]]

SELECT string_agg(DISTINCT item, '; '), count(*) FILTER (WHERE rush), bool_or(rush) FROM sale WHERE id = 1
-- [["Apple", 1, 1]]

SELECT stddev(qty), avg(qty) FROM sale
-- [[2.081666, 4.666667]]

SELECT d::date, COUNT(id) FROM generate_series(DATE '2025-01-04', DATE '2025-01-06', INTERVAL '1 day') AS d LEFT JOIN sale ON sold = d GROUP BY 1 ORDER BY 1
-- [["2025-01-04", 0], ["2025-01-05", 1], ["2025-01-06", 0]]

SELECT id FROM sale WHERE seen <= DATE '2025-01-06' - INTERVAL '1 millisecond' ORDER BY id
-- [[2], [3]]
