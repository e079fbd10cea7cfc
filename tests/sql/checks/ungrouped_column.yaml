code: ungrouped_column
caught:
- SELECT title, COUNT(*) FROM books GROUP BY genre
- SELECT title, AVG(price) FROM books
quiet:
- SELECT title, MAX(price) FROM books
- SELECT m.name, COUNT(*) FROM members m JOIN loans l ON l.member_id = m.id GROUP BY l.member_id
