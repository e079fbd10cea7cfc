code: type_mismatch
caught:
- SELECT MAX(copies) FROM books
quiet:
- SELECT SUM(copies) FROM books
