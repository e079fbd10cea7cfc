code: integer_division
caught:
- SELECT SUM(age) / COUNT(*) FROM members
quiet:
- SELECT age / 10 * 10 FROM members
- SELECT SUM(fee) / COUNT(*) FROM loans
