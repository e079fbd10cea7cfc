name: trips
table_reference: {catalog: "", schema: main, table: rides}
properties: {description: One row for each ride.}
columns:
  - {name: rider_id, type: INTEGER}
  - {name: day, type: DATE, expression: started}
  - {name: fare, type: INTEGER, expression: fare_cents, properties: {description: What was charged.}}
  - {name: rider, type: members, relationship: rode}
  - {name: is_casual, type: BOOLEAN, is_calculated: true, expression: rider.plan = 'casual'}
