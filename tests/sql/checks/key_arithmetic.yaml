code: key_arithmetic
caught:
- SELECT SUM(book_id) FROM loans
quiet:
- SELECT MAX(id) FROM loans
