name: repairs
columns:
  - {name: id, type: INTEGER}
