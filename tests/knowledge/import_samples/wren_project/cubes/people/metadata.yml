name: people
base_object: members
measures:
  - {name: count, type: BIGINT, expression: COUNT(*)}
