SELECT m.id, (SELECT COUNT(*) + 1 FROM loans l WHERE l.member_id = m.id) * 2 FROM members m -- COALESCE(sub1.sub1_value1, 0)
SELECT id, (SELECT SUM(fee) FROM loans WHERE members.id = member_id AND fee > 1), (SELECT MAX(age) FROM members o WHERE o.sponsor_id = members.sponsor_id) FROM members -- sub2
SELECT * FROM books b WHERE price >= (SELECT AVG(price) FROM books WHERE genre = b.genre) -- SELECT b.* FROM
SELECT city, SUM((SELECT COUNT(*) FROM loans l WHERE l.member_id = m.id)) FROM members m GROUP BY city -- LEFT JOIN
SELECT (SELECT COUNT(*) FROM loans l WHERE l.member_id < m.id) FROM members m -- unchanged
SELECT (SELECT SUM(fee * m.age) FROM loans l WHERE l.member_id = m.id) FROM members m -- unchanged
SELECT (SELECT fee FROM loans l WHERE l.member_id = m.id ORDER BY id LIMIT 1) FROM members m -- unchanged
SELECT name FROM members m WHERE EXISTS (SELECT 1 FROM loans WHERE member_id = m.id) -- IS NOT NULL
SELECT name FROM members m WHERE age < 18 OR NOT EXISTS (SELECT 1 FROM loans WHERE member_id = m.id) -- key1 IS NULL
SELECT name FROM members WHERE id IN (SELECT member_id FROM loans) -- LEFT JOIN
SELECT name FROM members WHERE id NOT IN (SELECT member_id FROM loans) -- key1 IS NULL
SELECT name FROM members WHERE id NOT IN (SELECT sponsor_id FROM members) -- unchanged
SELECT name FROM members m WHERE (SELECT COUNT(*) FROM loans WHERE member_id = m.id) > 0 -- WHERE EXISTS
SELECT name FROM members m WHERE (SELECT COUNT(*) FROM loans WHERE member_id = m.id) = 0 -- NOT EXISTS
SELECT id FROM loans WHERE strftime('%Y', lent_at) = '2024' -- lent_at >= '2024-01-01' AND lent_at < '2025-01-01'
SELECT id FROM loans WHERE NOT strftime('%Y-%m', lent_at) = '2024-03' -- lent_at < '2024-04-01')
SELECT id FROM loans WHERE date(lent_at) BETWEEN '2024-03-31' AND '2024-06-30' -- lent_at < '2024-07-01'
SELECT id FROM loans WHERE '2024' < substr(due_on, 1, 4) -- due_on >= '2025-01-01'
SELECT id FROM loans WHERE strftime('%Y', lent_at) = 2024 -- unchanged
SELECT id FROM loans WHERE strftime('%Y', scanned_at) = '2024' -- unchanged
SELECT id FROM loans WHERE date(lent_at, '+1 day') = '2024-04-01' -- unchanged
SELECT id FROM books WHERE substr(title, 1, 2) = 'Sa' -- title < 'Sb'
SELECT id FROM books WHERE title LIKE 'sA%' -- title >= 'SA'
SELECT id FROM books WHERE title NOT LIKE 'sA%' -- unchanged
SELECT id FROM books WHERE title LIKE '%s' -- unchanged
SELECT id FROM books WHERE pages + 5 = 100 -- pages = 95
SELECT id FROM books WHERE 2 * pages > 420 -- pages > 210
SELECT id FROM books WHERE pages * -1 > -210 -- unchanged
SELECT id FROM books WHERE CAST(pages AS TEXT) = '95' -- pages = 95
SELECT id FROM books WHERE CAST(pages AS TEXT) = '095' -- unchanged
SELECT id FROM members WHERE COALESCE(sponsor_id, 0) = 1 -- sponsor_id = 1
SELECT id FROM members WHERE COALESCE(sponsor_id, 1) = 1 -- unchanged
SELECT id FROM members WHERE NOT COALESCE(sponsor_id, 0) = 1 -- unchanged
SELECT id FROM members WHERE age = 17 OR age = 25 OR age = 61 -- IN (17, 25, 61)
SELECT name FROM members WHERE sponsor_id = 1 OR age > 30 -- UNION ALL
SELECT DISTINCT id, name FROM members -- SELECT id, name
SELECT DISTINCT name FROM members -- unchanged
SELECT city, COUNT(*) FROM members WHERE age < 20 OR age > 30 GROUP BY city HAVING city <> 'Lyon' AND COUNT(*) > 1 -- AND city <> 'Lyon' GROUP BY
