version: 2

metrics:
  - name: rent
    table: leases
    sql: SUM(leases.monthly_rent)
    time: [leases.moved_in, leases.moved_out]
    format: money
    better: higher
  - name: leases ever
    table: leases
    sql: COUNT(*)
    time: [leases.moved_in, null]
  - name: repairs
    table: jobs
    sql: SUM(jobs.cost)
    time: jobs.finished
    better: lower
  - name: boxes
    table: counts
    sql: SUM(counts.boxes)
    time: counts.day
    snapshot: true
    format: number
  - name: repair share
    formula: "{repairs} / {rent}"
    format: percent
