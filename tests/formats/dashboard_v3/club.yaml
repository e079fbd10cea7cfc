version: 3
title: Members
notes:
  - 'No tile or filter was found for: Atlantis.'
tiles:
  - id: members
    title: Members
    sql: |
      SELECT COUNT(*) AS members FROM members
