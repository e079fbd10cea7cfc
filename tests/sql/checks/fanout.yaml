code: fanout
caught:
- SELECT SUM(b.budget) FROM branches b JOIN members m ON m.branch_id = b.id
- SELECT l.book_id, SUM(l.fee) FROM loans l JOIN reviews r ON r.book_id = l.book_id GROUP BY 1
- SELECT AVG(m.age) FROM members m JOIN loans l ON l.member_id = m.id
quiet:
- SELECT MAX(m.age), COUNT(DISTINCT m.id), SUM(m.age * l.fee) FROM members m JOIN loans l ON l.member_id = m.id
- SELECT SUM(m.age) FROM members m JOIN loans l ON l.member_id = m.id WHERE l.id = 1
- SELECT SUM(age) FROM members m JOIN (SELECT member_id FROM loans GROUP BY 1) l ON l.member_id = m.id
