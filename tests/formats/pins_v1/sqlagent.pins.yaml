version: 1
pins:
- question: How many units were sold?
  source: sales
  sql: |-
    SELECT SUM(units) AS units
    FROM sales
  confidence: high
- question: 华北卖了多少？
  source: sales
  sql: SELECT SUM(units) AS units FROM sales WHERE region = 'North'
  confidence: low
  doubts:
  - unmatched_word
