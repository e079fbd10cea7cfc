version: 2
metrics:
  - {name: takings, table: visits, sql: SUM(visits.paid), time: visits.came_on, unit: USD, better: higher}
  - {name: tips, table: visits, sql: SUM(visits.tip), time: visits.came_on, format: money}
  - {name: visit count, table: visits, sql: COUNT(*), time: visits.came_on}
  - {name: late visits, table: visits, sql: SUM(visits.late), time: visits.came_on}
  - name: late rate
    description: visits that began late, of all visits
    formula: "{late visits} / {visit count}"
    format: percent
    better: lower
  - {name: monthly dues, table: members, sql: SUM(members.dues), time: [members.joined_on, members.left_on], unit: USD}
filters:
  - {name: racket sport, table: visits, sql: "visits.sport = 'squash'"}
