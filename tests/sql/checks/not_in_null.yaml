code: not_in_null
caught:
- SELECT COUNT(*) FROM members WHERE id NOT IN (SELECT sponsor_id FROM members)
quiet:
- SELECT COUNT(*) FROM members WHERE id NOT IN (SELECT sponsor_id FROM members WHERE sponsor_id > 0)
