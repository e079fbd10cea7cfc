code: left_join
caught:
- SELECT b.id, COUNT(l.id) FROM books b LEFT JOIN loans l ON l.book_id = b.id WHERE l.fee > 0 GROUP BY b.id
quiet:
- SELECT b.id, COUNT(l.id) FROM books b LEFT JOIN loans l ON l.book_id = b.id AND l.fee > 0 GROUP BY b.id
- SELECT b.id, COUNT(l.id) FROM books b LEFT JOIN loans l ON l.book_id = b.id WHERE l.id IS NULL GROUP BY b.id
