questions:
- question: How many loads have gone missing altogether?
  sql: SELECT COUNT(*) FROM shipments WHERE status = 'lost'
- question: What did we charge in total for everything shipped in 2024?
  sql: SELECT SUM(charge) FROM shipments WHERE strftime('%Y', shipped_on) = '2024'
- question: Who's allowed to carry hazardous goods?
  sql: SELECT d.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON p.id = dp.permit_id
    WHERE p.name = 'Hazardous goods'
- question: number of lorries by body style
  sql: SELECT body_type, COUNT(*) FROM vehicles GROUP BY body_type
- question: Which trucks have never been used on a job? Registrations please.
  sql: SELECT plate FROM vehicles v WHERE NOT EXISTS (SELECT 1 FROM shipments s WHERE s.vehicle_id = v.id)
- question: 我们一共有多少辆冷藏车？
  sql: SELECT COUNT(*) FROM vehicles WHERE body_type = 'refrigerated'
- question: 累计运费最高的五个客户是哪些？从高到低排。
  sql: SELECT c.name FROM shipments s JOIN clients c ON c.id = s.client_id GROUP BY c.id, c.name ORDER BY SUM(s.charge)
    DESC LIMIT 5
- question: For each boss, how many drivers report directly to them?
  sql: SELECT b.full_name, COUNT(*) FROM drivers d JOIN drivers b ON b.id = d.supervisor_id GROUP BY b.id, b.full_name
- question: tonnes delivered into each depot, by arrival date, Q2 2025
  sql: SELECT t.name, SUM(s.weight_kg) / 1000.0 FROM shipments s JOIN depots t ON t.id = s.to_depot_id WHERE s.delivered_on
    BETWEEN '2025-04-01' AND '2025-06-30' GROUP BY t.name
- question: I've got a call with the Wexmoor manager later - how many days does it take on average for a load from Kelderby
    to get to Wexmoor?
  sql: SELECT AVG(julianday(s.delivered_on) - julianday(s.shipped_on)) FROM shipments s JOIN depots f ON f.id = s.from_depot_id
    JOIN depots t ON t.id = s.to_depot_id WHERE f.name = 'Kelderby' AND t.name = 'Wexmoor'
- question: Of the loads delivered in 2025, what percentage turned up after their due date?
  sql: SELECT 100.0 * SUM(delivered_on > due_on) / COUNT(*) FROM shipments WHERE strftime('%Y', delivered_on) = '2025'
  sql_alternatives:
  - SELECT 100.0 * SUM(delivered_on > due_on) / COUNT(*) FROM shipments WHERE strftime('%Y', delivered_on) = '2025'
  - SELECT 1.0 * SUM(delivered_on > due_on) / COUNT(*) FROM shipments WHERE strftime('%Y', delivered_on) = '2025'
- question: What are our three busiest lanes, origin to destination, by number of loads? Ignore cancellations.
  sql: SELECT f.name, t.name FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id = s.to_depot_id
    WHERE s.status <> 'cancelled' GROUP BY f.name, t.name ORDER BY COUNT(*) DESC LIMIT 3
  sql_alternatives:
  - SELECT f.name, t.name FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id = s.to_depot_id
    WHERE s.status <> 'cancelled' GROUP BY f.name, t.name ORDER BY COUNT(*) DESC LIMIT 3
  - SELECT f.name || ' to ' || t.name FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id =
    s.to_depot_id WHERE s.status <> 'cancelled' GROUP BY f.name, t.name ORDER BY COUNT(*) DESC LIMIT 3
  - SELECT f.name || ' -> ' || t.name FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id =
    s.to_depot_id WHERE s.status <> 'cancelled' GROUP BY f.name, t.name ORDER BY COUNT(*) DESC LIMIT 3
  - SELECT f.name || ' → ' || t.name FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id =
    s.to_depot_id WHERE s.status <> 'cancelled' GROUP BY f.name, t.name ORDER BY COUNT(*) DESC LIMIT 3
  - SELECT f.name || ' - ' || t.name FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id =
    s.to_depot_id WHERE s.status <> 'cancelled' GROUP BY f.name, t.name ORDER BY COUNT(*) DESC LIMIT 3
- question: How many of our drivers hold two or more permits?
  sql: SELECT COUNT(*) FROM (SELECT driver_id FROM driver_permits GROUP BY driver_id HAVING COUNT(*) >= 2)
- question: How many different customers had something shipped in February 2024, and what did those shipments come to
    in charges? Cancelled ones don't count.
  sql: SELECT COUNT(DISTINCT client_id), SUM(charge) FROM shipments WHERE strftime('%Y-%m', shipped_on) = '2024-02' AND
    status <> 'cancelled'
- question: Total charges divided by total kilometres for each type of truck, delivered loads only
  sql: SELECT v.body_type, SUM(s.charge) / SUM(s.distance_km) FROM shipments s JOIN vehicles v ON v.id = s.vehicle_id
    WHERE s.status = 'delivered' GROUP BY v.body_type
- question: 2025年下半年每个月发了多少票货？取消的不算。
  sql: SELECT strftime('%Y-%m', shipped_on) AS month, COUNT(*) FROM shipments WHERE shipped_on BETWEEN '2025-07-01' AND
    '2025-12-31' AND status <> 'cancelled' GROUP BY month
- question: 2024年发出的货里，食品行业客户的运费占总运费的百分之多少？
  sql: SELECT 100.0 * SUM(CASE WHEN c.industry = 'food' THEN s.charge END) / SUM(s.charge) FROM shipments s JOIN clients
    c ON c.id = s.client_id WHERE strftime('%Y', s.shipped_on) = '2024'
  sql_alternatives:
  - SELECT 100.0 * SUM(CASE WHEN c.industry = 'food' THEN s.charge END) / SUM(s.charge) FROM shipments s JOIN clients
    c ON c.id = s.client_id WHERE strftime('%Y', s.shipped_on) = '2024'
  - SELECT 1.0 * SUM(CASE WHEN c.industry = 'food' THEN s.charge END) / SUM(s.charge) FROM shipments s JOIN clients c
    ON c.id = s.client_id WHERE strftime('%Y', s.shipped_on) = '2024'
- question: How many delivered loads ended up in a different region from the one they set off in?
  sql: SELECT COUNT(*) FROM shipments s JOIN depots f ON f.id = s.from_depot_id JOIN depots t ON t.id = s.to_depot_id
    WHERE s.status = 'delivered' AND f.region <> t.region
- question: Which depots sent out more delivered loads than they received?
  sql: SELECT d.name FROM depots d WHERE (SELECT COUNT(*) FROM shipments s WHERE s.from_depot_id = d.id AND s.status =
    'delivered') > (SELECT COUNT(*) FROM shipments s WHERE s.to_depot_id = d.id AND s.status = 'delivered')
- question: Under each supervisor, which direct report has clocked up the most kilometres on delivered loads? I need both
    names.
  sql: SELECT supervisor, driver FROM (SELECT b.full_name AS supervisor, d.full_name AS driver, RANK() OVER (PARTITION
    BY b.id ORDER BY SUM(s.distance_km) DESC) AS place FROM shipments s JOIN drivers d ON d.id = s.driver_id JOIN drivers
    b ON b.id = d.supervisor_id WHERE s.status = 'delivered' GROUP BY b.id, d.id) WHERE place = 1
- question: Of the customers who have shipped with us, whose total spend is above the average customer's?
  sql: WITH spend AS (SELECT c.name, SUM(s.charge) AS total FROM shipments s JOIN clients c ON c.id = s.client_id GROUP
    BY c.id, c.name) SELECT name FROM spend WHERE total > (SELECT AVG(total) FROM spend)
- question: 按发货日期算，各始发仓库2025年的运费比2024年增长了百分之几？
  sql: SELECT name, 100.0 * (later - earlier) / earlier FROM (SELECT f.name, SUM(CASE WHEN strftime('%Y', s.shipped_on)
    = '2025' THEN s.charge END) AS later, SUM(CASE WHEN strftime('%Y', s.shipped_on) = '2024' THEN s.charge END) AS earlier
    FROM shipments s JOIN depots f ON f.id = s.from_depot_id GROUP BY f.name)
  sql_alternatives:
  - SELECT name, 100.0 * (later - earlier) / earlier FROM (SELECT f.name, SUM(CASE WHEN strftime('%Y', s.shipped_on) =
    '2025' THEN s.charge END) AS later, SUM(CASE WHEN strftime('%Y', s.shipped_on) = '2024' THEN s.charge END) AS earlier
    FROM shipments s JOIN depots f ON f.id = s.from_depot_id GROUP BY f.name)
  - SELECT name, 1.0 * (later - earlier) / earlier FROM (SELECT f.name, SUM(CASE WHEN strftime('%Y', s.shipped_on) = '2025'
    THEN s.charge END) AS later, SUM(CASE WHEN strftime('%Y', s.shipped_on) = '2024' THEN s.charge END) AS earlier FROM
    shipments s JOIN depots f ON f.id = s.from_depot_id GROUP BY f.name)
conversations:
- - question: Total charges by the depot the load left from, for shipments sent in 2025
    sql: SELECT f.name, SUM(s.charge) FROM shipments s JOIN depots f ON f.id = s.from_depot_id WHERE strftime('%Y', s.shipped_on)
      = '2025' GROUP BY f.name
  - question: and by where it was going instead?
    sql: SELECT t.name, SUM(s.charge) FROM shipments s JOIN depots t ON t.id = s.to_depot_id WHERE strftime('%Y', s.shipped_on)
      = '2025' GROUP BY t.name
  - question: take out the lost ones
    sql: SELECT t.name, SUM(s.charge) FROM shipments s JOIN depots t ON t.id = s.to_depot_id WHERE strftime('%Y', s.shipped_on)
      = '2025' AND s.status <> 'lost' GROUP BY t.name
  - question: top 3 only
    sql: SELECT t.name FROM shipments s JOIN depots t ON t.id = s.to_depot_id WHERE strftime('%Y', s.shipped_on) = '2025'
      AND s.status <> 'lost' GROUP BY t.name ORDER BY SUM(s.charge) DESC LIMIT 3
- - question: Which drivers have the cold chain permit?
    sql: SELECT d.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON p.id = dp.permit_id
      WHERE p.name = 'Cold chain'
  - question: which of them are based in the North?
    sql: SELECT d.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON p.id = dp.permit_id
      JOIN depots h ON h.id = d.home_depot_id WHERE p.name = 'Cold chain' AND h.region = 'North'
  - question: put each one's supervisor next to their name
    sql: SELECT d.full_name, b.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON
      p.id = dp.permit_id JOIN depots h ON h.id = d.home_depot_id LEFT JOIN drivers b ON b.id = d.supervisor_id WHERE
      p.name = 'Cold chain' AND h.region = 'North'
    sql_alternatives:
    - SELECT d.full_name, b.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON p.id
      = dp.permit_id JOIN depots h ON h.id = d.home_depot_id LEFT JOIN drivers b ON b.id = d.supervisor_id WHERE p.name
      = 'Cold chain' AND h.region = 'North'
    - SELECT d.full_name, b.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON p.id
      = dp.permit_id JOIN depots h ON h.id = d.home_depot_id JOIN drivers b ON b.id = d.supervisor_id WHERE p.name = 'Cold
      chain' AND h.region = 'North'
- - question: How many loads did we deliver late for construction customers?
    sql: SELECT COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE c.industry = 'construction' AND s.delivered_on
      > s.due_on
  - question: per year of delivery
    sql: SELECT strftime('%Y', s.delivered_on) AS year, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id
      WHERE c.industry = 'construction' AND s.delivered_on > s.due_on GROUP BY year
  - question: forget the construction bit, show it for everyone
    sql: SELECT strftime('%Y', delivered_on) AS year, COUNT(*) FROM shipments WHERE delivered_on > due_on GROUP BY year
  - question: 'New question: how many drivers did we take on in 2024?'
    sql: SELECT COUNT(*) FROM drivers WHERE strftime('%Y', hired_on) = '2024'
requests:
- text: Give me a table of the shipments that were cancelled in May 2025
  intent: query
- text: Any update on shipment 4190, has it arrived?
  intent: query
- text: 'I''d like a page of charts and KPIs for the depot managers: volumes, charges and punctuality'
  intent: dashboard
- text: Write up a short analysis of how our delivery performance developed over 2025
  intent: report
- text: What drove the rise in charges between 2023 and 2024?
  intent: report
- text: How are drivers linked to permits in this database?
  intent: schema_question
- text: show me the big ones
  intent: clarify
- text: How much did we spend on diesel in 2025?
  intent: unanswerable
- text: Can you suggest a podcast for a long drive?
  intent: off_topic
- text: Could you please move shipment 4195 over to driver 12?
  intent: write_request
