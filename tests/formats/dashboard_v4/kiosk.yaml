version: 4
title: Kiosk
filters:
  - name: date
    kind: date
    column: sales.sold
  - name: stall
    kind: category
    column: stalls.name
tiles:
  - id: takings
    title: Takings
    compare: year
    target: 1500000
    query:
      metrics: [SUM(sales.amount)]

  - id: trend
    title: Takings by month
    overlay: last year
    rolling:
      average: 3
    target:
      sql: |
        SELECT month, SUM(amount) FROM budget GROUP BY month
    history: 12
    query:
      metrics: [SUM(sales.amount)]
      by: [month]

  - id: grid
    title: Takings by stall and year
    display: pivot
    query:
      metrics: [SUM(sales.amount)]
      by: [stalls.name, year]

  - id: comments
    title: Comments
    width: half
    text: |
      The pier was closed in <b>May</b>.

      It opened again in June.
