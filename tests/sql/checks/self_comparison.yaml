code: self_comparison
caught:
- SELECT name FROM members WHERE age > (SELECT AVG(age) FROM members WHERE id = id)
quiet:
- SELECT name FROM members m WHERE age > (SELECT AVG(age) FROM members WHERE id = m.id)
