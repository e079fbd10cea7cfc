# The sample shop's orders run from 2023 to 2025, so try: --set week=2025-12-08 -o week.html
version: 1
description: A week's sales beside those of the week before. It needs no model.

parameters:
  week: {type: date, default: start of last week, description: the first day of the week}
  until: {type: date, default: week + 7 days, description: the first day that is left out}
  before: {type: date, default: week - 7 days, description: the first day of the week to compare with}

steps:
  totals:
    title: This week and the week before
    sql: |
      SELECT CASE WHEN ordered_at >= :week THEN 'this week' ELSE 'week before' END AS period,
             SUM(total_cents) / 100.0 AS revenue, COUNT(*) AS orders
      FROM orders
      WHERE status <> 9 AND ordered_at >= :before AND ordered_at < :until
      GROUP BY period ORDER BY period

  days:
    title: Revenue by day
    sql: |
      SELECT DATE(ordered_at) AS day, SUM(total_cents) / 100.0 AS revenue
      FROM orders
      WHERE status <> 9 AND ordered_at >= :week AND ordered_at < :until
      GROUP BY day ORDER BY day
  trend: {chart: line, input: days}

  products:
    title: The five best products
    sql: |
      SELECT p.name AS product, SUM(i.quantity * i.unit_price_cents) / 100.0 AS revenue
      FROM order_items i
      JOIN orders o ON o.id = i.order_id
      JOIN products p ON p.id = i.product_id
      WHERE o.status <> 9 AND o.ordered_at >= :week AND o.ordered_at < :until
      GROUP BY p.name ORDER BY revenue DESC LIMIT 5

  report:
    report: Sales in the week of {week}
    input: [totals, trend, products]
