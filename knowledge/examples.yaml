# Confirmed queries. A small model copies their style, so they are plain. `>-` folds each into one line.
version: 1

examples:
  - question: What was the revenue by month in 2024?
    sql: >-
      SELECT strftime('%Y-%m', orders.ordered_at) AS month, SUM(orders.total_cents) / 100.0 AS revenue
      FROM orders
      WHERE orders.status <> 9 AND strftime('%Y', orders.ordered_at) = '2024'
      GROUP BY month ORDER BY month

  - question: What is the revenue by customer segment?
    sql: >-
      SELECT customers.segment AS segment, SUM(orders.total_cents) / 100.0 AS revenue
      FROM orders JOIN customers ON customers.id = orders.customer_id
      WHERE orders.status <> 9
      GROUP BY customers.segment ORDER BY revenue DESC

  - question: What is the revenue by product category?
    sql: >-
      SELECT categories.name AS category, SUM(order_items.quantity * order_items.unit_price_cents) / 100.0 AS revenue
      FROM order_items JOIN orders ON orders.id = order_items.order_id
      JOIN products ON products.id = order_items.product_id
      JOIN categories ON categories.id = products.category_id
      WHERE orders.status <> 9
      GROUP BY categories.name ORDER BY revenue DESC

  - question: Who are the top 10 customers by revenue?
    sql: >-
      SELECT customers.name AS customer, SUM(orders.total_cents) / 100.0 AS revenue
      FROM orders JOIN customers ON customers.id = orders.customer_id
      WHERE orders.status <> 9
      GROUP BY customers.id, customers.name ORDER BY revenue DESC LIMIT 10

  - question: Which 5 products sold the most units?
    sql: >-
      SELECT products.name AS product, SUM(order_items.quantity) AS units
      FROM order_items JOIN orders ON orders.id = order_items.order_id
      JOIN products ON products.id = order_items.product_id
      WHERE orders.status <> 9
      GROUP BY products.id, products.name ORDER BY units DESC LIMIT 5

  - question: What is the average order value by channel?
    sql: >-
      SELECT channels.name AS channel, AVG(orders.total_cents) / 100.0 AS average_order_value
      FROM orders JOIN channels ON channels.id = orders.channel_id
      WHERE orders.status <> 9
      GROUP BY channels.name ORDER BY average_order_value DESC

  - question: How many orders were cancelled each year?
    sql: >-
      SELECT strftime('%Y', orders.ordered_at) AS year, COUNT(orders.id) AS cancelled_orders
      FROM orders
      WHERE orders.status = 9
      GROUP BY year ORDER BY year

  - question: What is the refunded amount by reason?
    sql: >-
      SELECT refunds.reason AS reason, SUM(refunds.amount_cents) / 100.0 AS refunded_amount
      FROM refunds
      GROUP BY refunds.reason ORDER BY refunded_amount DESC
