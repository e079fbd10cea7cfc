version: 1
description: Every key of the format.
parameters:
  region: text
  least: {type: number, default: 15, description: the least amount}
  since: {type: date, default: 2025-01-01}
  until: {type: date, default: since + 1 month}
budget: {calls: 5, seconds: 60}
steps:
  sales:
    title: Sales since {since}
    sql: SELECT region, SUM(amount) AS amount FROM sales WHERE day >= :since AND day < :until GROUP BY region
  drawn: {chart: bar, input: sales}
  large: {filter: {column: amount, at_least: {least}}, input: sales}
  each:
    input: large
    map:
      sql: SELECT MAX(amount) AS amount FROM sales WHERE region = :row.region
      title: Largest in {row.region}
  total: {reduce: {sum: amount}, title: Total, input: sales}
  verdict:
    input: total
    branch: {column: amount, above: 100}
    then: {sql: "SELECT 'high' AS verdict"}
    else:
      - sql: SELECT 'low' AS verdict
  about: {link: "How many sales are there in {region}?"}
  count: {ask: , input: about}
  all: {join: [drawn, each, total, verdict, count]}
  report: {report: "Sales for {region}", input: all}
