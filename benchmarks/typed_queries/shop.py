"""A generated shop and its metrics, for the two benchmarks of typed queries. The SQL suits DuckDB and PostgreSQL."""

KNOWLEDGE = """
version: 2
joins:
  - {from: orders.customer_id, to: customers.id}
  - {from: lines.order_id, to: orders.id}
  - {from: tickets.customer_id, to: customers.id}
metrics:
  - {name: revenue, table: orders, sql: SUM(orders.total), time: orders.placed}
  - {name: profit, table: orders, sql: SUM(orders.profit), time: orders.placed}
  - {name: order_count, table: orders, sql: COUNT(*), time: orders.placed}
  - {name: buyers, table: orders, sql: COUNT(DISTINCT orders.customer_id), time: orders.placed}
  - {name: web_revenue, table: orders, sql: SUM(orders.total), where: orders.channel = 'c1', time: orders.placed}
  - {name: ticket_count, table: tickets, sql: COUNT(*), time: tickets.opened}
  - {name: backlog, table: tickets, sql: COUNT(*), time: [tickets.opened, tickets.closed]}
  - {name: margin, formula: "{profit} / {revenue}"}
  - {name: tickets_per_order, formula: "{ticket_count} / {order_count}"}
"""


def script(orders: int) -> list[str]:
    def rows(count: int) -> str:
        return f"FROM generate_series(1, {count}) AS n(i)"

    customers, day = max(orders // 50, 10), "DATE '2022-01-01' + CAST(i % 1459 AS INT)"
    buyer = f"CASE WHEN i % 101 > 0 THEN i % {customers} + 1 END"  # guests buy too, and an inner join would lose them
    return [
        f"CREATE TABLE customers AS SELECT i AS id, 'land ' || i % 30 AS country {rows(customers)}",
        f"CREATE TABLE orders AS SELECT i AS id, {buyer} AS customer_id, {day} AS placed, "
        f"'c' || i % 7 AS channel, i % 997 + 1 AS total, i % 101 AS profit {rows(orders)}",
        f"CREATE TABLE lines AS SELECT i * 3 % {orders} + 1 AS order_id, 'k' || i % 11 AS kind {rows(orders // 2)}",
        f"CREATE TABLE tickets AS SELECT i AS id, i % {customers} + 1 AS customer_id, {day} AS opened, "
        f"CASE WHEN i % 9 > 0 THEN {day} + CAST(i % 60 AS INT) END AS closed {rows(orders // 5)}",
        "ALTER TABLE customers ADD PRIMARY KEY (id)",
        "ALTER TABLE orders ADD PRIMARY KEY (id)",
        "ANALYZE",
    ]


def comparable(rows: list) -> list[tuple]:
    """Whatever their order, and whether a period is a date or a label."""

    def cell(value: object) -> str:
        if value is None or isinstance(value, str) or hasattr(value, "year"):
            return f"{value}-01-01"[:7] if str(value)[:2] == "20" else str(value)
        return f"{float(value):.6g}"

    return sorted(tuple(map(cell, row)) for row in rows)
