version: 2
fiscal_year: {starts: April}
tables:
  tickets: {columns: {state: {codes: {1: waiting, 2: packed, 3: collected, 7: void}}}}
metrics:
  - name: takings
    table: tickets
    sql: SUM(tickets.cents) / 100.0
    where: tickets.state <> 7
    variants: [{table: items, sql: SUM(items.kilos * items.price) / 100.0}]
  - {name: footfall, table: tickets, sql: COUNT(tickets.id), where: tickets.state <> 7}
  - {name: bag weight, table: items, sql: 1.0 * SUM(items.kilos) / COUNT(DISTINCT items.ticket_id)}
  - {name: typical spend, table: tickets, sql: AVG(tickets.cents) / 100.0}
  - {name: generosity, table: tickets, sql: AVG(tickets.tip)}
  - {name: gross, table: tickets, sql: "SUM(tickets.cents + COALESCE(tickets.tip, 0))"}
  - {name: spoilage, table: tickets, sql: 100.0 * SUM(CASE WHEN tickets.state = 7 THEN 1 ELSE 0 END) / COUNT(*)}
  - {name: reach, table: tickets, sql: COUNT(DISTINCT tickets.buyer_id), where: tickets.state <> 7}
  - {name: lag, table: tickets, sql: AVG(julianday(tickets.served_on) - julianday(tickets.sold_on))}
  - {name: handover, table: tickets, sql: SUM(tickets.cents), time: tickets.served_on}
filters:
  - {name: hefty ticket, table: tickets, sql: tickets.cents >= 5000}
  - {name: live ticket, table: tickets, sql: "tickets.state IN (1, 2)"}
  - {name: southerner, table: buyers, sql: "buyers.town = 'Porto'"}
  - {name: regular, table: buyers, sql: buyers.id IN (SELECT buyer_id FROM tickets GROUP BY buyer_id HAVING COUNT(*) >= 3)}
