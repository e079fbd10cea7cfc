name: money
base_object: trips
measures:
  - {name: fares, type: BIGINT, expression: SUM(fare)}
  - {name: count, type: BIGINT, expression: COUNT(*)}
  - {name: mean_fare, type: DOUBLE, expression: fares / count}
  - {name: casual_fares, type: BIGINT, expression: SUM(CASE WHEN is_casual THEN fare ELSE 0 END)}
dimensions:
  - {name: dear, type: BOOLEAN, expression: fare > 400}
time_dimensions:
  - {name: ridden_on, type: DATE, expression: day}
hierarchies:
  by_time: [ridden_on]
