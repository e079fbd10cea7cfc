code: left_join
caught:
- SELECT b.id, COUNT(*) FROM books b LEFT JOIN loans l ON l.book_id = b.id GROUP BY b.id
quiet:
- SELECT b.id, COUNT(l.id) FROM books b LEFT JOIN loans l ON l.book_id = b.id GROUP BY b.id
