code: wrong_join_key
caught:
- SELECT title FROM books b JOIN loans l ON l.member_id = b.id
- SELECT title FROM books WHERE id IN (SELECT member_id FROM loans)
quiet:
- SELECT m.name FROM members m JOIN branches b ON b.city = m.city
