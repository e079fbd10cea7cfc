code: outer_reference
caught:
- SELECT COUNT(*) FROM loans WHERE member_id IN (SELECT member_id FROM members)
quiet:
- SELECT COUNT(*) FROM loans WHERE member_id IN (SELECT id FROM members)
