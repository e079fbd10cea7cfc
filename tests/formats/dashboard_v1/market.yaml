version: 1
title: Market
filters:
  - name: date
    kind: date
    column: sales.sold_at
    default:
      - '2024-01-01'
      - null
  - name: kind
    kind: category
    column: kinds.name
tiles:
  - id: revenue
    title: Revenue
    display: headline
    width: quarter
    unit: USD
    compare: year
    sql: |
      SELECT SUM(amount) AS revenue FROM items

  - id: by-good
    title: Revenue by good
    question: What is the revenue of each good?
    display:
      kind: bar
      x: name
      y:
        - revenue
    sql: |
      SELECT g.name, SUM(i.amount) AS revenue
      FROM items i JOIN goods g ON g.id = i.good_id
      GROUP BY g.name

  - id: memos
    title: 备忘录
    display: table
    sql: |
      SELECT body FROM memos
