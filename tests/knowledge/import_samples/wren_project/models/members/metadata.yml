name: members
columns:
  - {name: id, type: INTEGER}
  - {name: plan, type: VARCHAR}
primary_key: id
