version: 3

joins:
  - from: rides.rider_id
    to: riders.id
    seen: In 4 queries.
    draft: true

metrics:
  - name: takings
    table: rides
    sql: SUM(rides.fare_cents)
    where: rides.status <> 'lost'
    seen: In 5 queries, run 40 times.
    draft: true
  - name: time ridden
    table: rides
    sql: SUM(rides.minutes)
    seen: In 3 queries.
  - name: takings a minute
    formula: "{takings} / {time ridden}"
    draft: true

filters:
  - {name: long ride, table: rides, sql: rides.minutes > 30, draft: true}
  - {name: short ride, table: rides, sql: rides.minutes < 15, draft: false}
