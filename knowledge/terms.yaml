version: 2

metrics:
  - name: revenue
    synonyms: [sales, turnover, 销售额, 收入, 营收]
    description: order totals in USD, cancelled orders left out
    table: orders
    sql: SUM(orders.total_cents) / 100.0
    where: orders.status <> 9
    unit: USD
    better: higher
    variants:  # by product or category, where an order's total would be counted once for each of its lines
      - table: order_items
        sql: SUM(order_items.quantity * order_items.unit_price_cents) / 100.0

  - name: order count
    synonyms: [order volume, 订单量]
    description: number of orders, cancelled orders left out
    table: orders
    sql: COUNT(orders.id)
    where: orders.status <> 9

  - name: average order value
    synonyms: [AOV, 客单价]
    description: revenue per order in USD, cancelled orders left out
    table: orders
    sql: AVG(orders.total_cents) / 100.0
    where: orders.status <> 9
    unit: USD

  - name: refunded amount
    synonyms: [refund amount, amount refunded, 退款金额]
    description: money paid back, in USD
    table: refunds
    sql: SUM(refunds.amount_cents) / 100.0
    time: refunds.refunded_at  # the day of the refund, and not that of its order
    unit: USD
    better: lower

  - name: refund rate
    synonyms: [退款率]
    description: money paid back in a period, as a share of that period's revenue
    formula: "{refunded amount} / {revenue}"
    format: percent
    better: lower

filters:
  - name: open order
    synonyms: [outstanding order, 未完成订单]
    description: pending or shipped, and not yet delivered
    table: orders
    sql: orders.status IN (1, 2)

  - name: large order
    synonyms: [big order, 大额订单]
    description: an order of 500 USD or more
    table: orders
    sql: orders.total_cents >= 50000

  - name: European customer
    synonyms: [Europe, 欧洲]
    description: a customer in France, Germany, Spain or the UK
    table: customers
    sql: customers.country IN ('France', 'Germany', 'Spain', 'UK')

  - name: bad review
    synonyms: [negative review, 差评]
    description: one or two stars
    table: reviews
    sql: reviews.rating <= 2
