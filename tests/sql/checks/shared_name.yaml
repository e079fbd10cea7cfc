code: shared_name
caught:
- SELECT m.name, COUNT(*) FROM members m JOIN loans l ON l.member_id = m.id GROUP BY m.name
quiet:
- SELECT m.city, COUNT(*) FROM members m JOIN loans l ON l.member_id = m.id GROUP BY m.city
- SELECT name, COUNT(*) FROM members GROUP BY name
