code: contradiction
caught:
- SELECT COUNT(*) FROM members WHERE age = 17 AND age = 34
quiet:
- SELECT COUNT(*) FROM members WHERE age = 17 OR age = 34
