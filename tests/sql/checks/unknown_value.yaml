code: unknown_value
caught:
- SELECT COUNT(*) FROM members WHERE plan = 'Gold'
- SELECT COUNT(*) FROM members WHERE city = 'Lyon'
- SELECT COUNT(*) FROM members WHERE name LIKE 'Q%'
quiet:
- SELECT COUNT(*) FROM members WHERE city IN ('Lyon', 'Lyon ')
- SELECT COUNT(*) FROM members WHERE name LIKE 'ana%'
- SELECT COUNT(*) FROM members WHERE city <> 'null'
