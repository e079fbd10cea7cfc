version: 2
title: Club
filters:
  - name: date
    kind: date
    column: bills.billed
    default: last 12 months
tiles:
  - id: takings
    title: Takings
    compare: month
    query:
      metrics: [takings]

  - id: credits
    title: Credit rate in the north
    display: table
    query:
      metrics: [credit rate]
      by: [members.town]
      where: [northern]
      order: [-credit rate]
      limit: 5

  - id: members
    title: Members
    sql: |
      SELECT COUNT(*) AS members FROM members

# Used only where the knowledge base has no term of the same name.
definitions:
  metrics:
    - name: takings
      table: bills
      sql: SUM(bills.amount)
      where: bills.void = 0
    - name: credited
      table: credits
      sql: SUM(credits.amount)
      time: credits.credited
    - name: credit rate
      formula: '{credited} / {takings}'
      format: percent

  filters:
    - name: northern
      table: members
      sql: members.town = 'Ayr'
