questions:
  - question: How many loads went missing altogether?
    sql: >-
      SELECT COUNT(*) FROM shipments WHERE status = 'lost'
  - question: Who were our five biggest customers by what we charged them on loads shipped in 2024? Biggest
      first.
    sql: >-
      SELECT c.name FROM shipments s JOIN clients c ON c.id = s.client_id WHERE strftime('%Y', s.shipped_on)
      = '2024' GROUP BY c.id ORDER BY SUM(s.charge) DESC LIMIT 5
  - question: For each destination depot, what percentage of completed deliveries turned up after the due date?
    sql: >-
      SELECT d.name, 100.0 * SUM(s.delivered_on > s.due_on) / COUNT(*) FROM shipments s JOIN depots d ON d.id
      = s.to_depot_id WHERE s.status = 'delivered' GROUP BY d.id
    sql_alternatives:
      - >-
        SELECT d.name, 100.0 * SUM(s.delivered_on > s.due_on) / COUNT(*) FROM shipments s JOIN depots d ON
        d.id = s.to_depot_id WHERE s.status = 'delivered' GROUP BY d.id
      - >-
        SELECT d.name, 1.0 * SUM(s.delivered_on > s.due_on) / COUNT(*) FROM shipments s JOIN depots d ON d.id
        = s.to_depot_id WHERE s.status = 'delivered' GROUP BY d.id
  - question: I need someone for a chemicals job. Which drivers hold both the hazardous goods and the forklift
      permit?
    sql: >-
      SELECT d.full_name FROM drivers d JOIN driver_permits dp ON dp.driver_id = d.id JOIN permits p ON p.id
      = dp.permit_id WHERE p.name IN ('Hazardous goods', 'Forklift') GROUP BY d.id HAVING COUNT(*) = 2
  - question: number of direct reports per supervisor
    sql: >-
      SELECT b.full_name, COUNT(*) FROM drivers d JOIN drivers b ON b.id = d.supervisor_id GROUP BY b.id
  - question: Give me the registrations of the trucks that have never been put on a job.
    sql: >-
      SELECT plate FROM vehicles v WHERE NOT EXISTS (SELECT 1 FROM shipments s WHERE s.vehicle_id = v.id)
  - question: How many tonnes have we delivered from Kelderby to Wexmoor?
    sql: >-
      SELECT SUM(s.weight_kg) / 1000.0 FROM shipments s JOIN depots d ON d.id = s.from_depot_id JOIN depots
      t ON t.id = s.to_depot_id WHERE d.name = 'Kelderby' AND t.name = 'Wexmoor' AND s.status = 'delivered'
  - question: For each type of truck, which driver has clocked up the most kilometres on delivered loads?
    sql: >-
      SELECT body_type, full_name FROM (SELECT v.body_type, d.full_name, RANK() OVER (PARTITION BY v.body_type
      ORDER BY SUM(s.distance_km) DESC) AS place FROM shipments s JOIN vehicles v ON v.id = s.vehicle_id JOIN
      drivers d ON d.id = s.driver_id WHERE s.status = 'delivered' GROUP BY v.body_type, d.id) WHERE place
      = 1
  - question: 2025年上半年每个月发了多少票货？取消的不算。
    sql: >-
      SELECT strftime('%Y-%m', shipped_on), COUNT(*) FROM shipments WHERE status != 'cancelled' AND shipped_on
      BETWEEN '2025-01-01' AND '2025-06-30' GROUP BY 1
  - question: 冷藏车送的货，从发出到送达平均要几天？
    sql: >-
      SELECT AVG(julianday(s.delivered_on) - julianday(s.shipped_on)) FROM shipments s JOIN vehicles v ON v.id
      = s.vehicle_id WHERE v.body_type = 'refrigerated' AND s.delivered_on IS NOT NULL
conversations:
  - - question: Total charges by the depot the load left from, for 2025 shipments
      sql: >-
        SELECT d.name, SUM(s.charge) FROM shipments s JOIN depots d ON d.id = s.from_depot_id WHERE strftime('%Y',
        s.shipped_on) = '2025' GROUP BY d.id
    - question: Just our food customers please
      sql: >-
        SELECT d.name, SUM(s.charge) FROM shipments s JOIN depots d ON d.id = s.from_depot_id JOIN clients
        c ON c.id = s.client_id WHERE strftime('%Y', s.shipped_on) = '2025' AND c.industry = 'food' GROUP BY
        d.id
    - question: Which of those came to more than 40,000?
      sql: >-
        SELECT d.name FROM shipments s JOIN depots d ON d.id = s.from_depot_id JOIN clients c ON c.id = s.client_id
        WHERE strftime('%Y', s.shipped_on) = '2025' AND c.industry = 'food' GROUP BY d.id HAVING SUM(s.charge)
        > 40000
    - question: 'Something else: how many drivers did we take on in 2024?'
      sql: >-
        SELECT COUNT(*) FROM drivers WHERE strftime('%Y', hired_on) = '2024'
  - - question: How many shipments over 15 tonnes have been cancelled?
      sql: >-
        SELECT COUNT(*) FROM shipments WHERE status = 'cancelled' AND weight_kg > 15000
    - question: split by the customer's line of business
      sql: >-
        SELECT c.industry, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE s.status =
        'cancelled' AND s.weight_kg > 15000 GROUP BY c.industry
      sql_alternatives:
        - >-
          SELECT c.industry, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE s.status
          = 'cancelled' AND s.weight_kg > 15000 GROUP BY c.industry
        - >-
          SELECT c.industry, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE s.status
          = 'cancelled' AND s.weight_kg > 15000 AND c.industry IS NOT NULL GROUP BY c.industry
    - question: actually, any weight
      sql: >-
        SELECT c.industry, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE s.status =
        'cancelled' GROUP BY c.industry
      sql_alternatives:
        - >-
          SELECT c.industry, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE s.status
          = 'cancelled' GROUP BY c.industry
        - >-
          SELECT c.industry, COUNT(*) FROM shipments s JOIN clients c ON c.id = s.client_id WHERE s.status
          = 'cancelled' AND c.industry IS NOT NULL GROUP BY c.industry
requests:
  - text: Any update on how many loads are still in transit?
    intent: query
  - text: Put together a fleet and delivery performance overview with the key numbers and a few graphs.
    intent: dashboard
  - text: What did we spend on diesel per truck in 2025?
    intent: unanswerable
  - text: Is that one any better than the other?
    intent: clarify
  - text: Write me a funny toast for my brother's wedding, he's a lorry driver.
    intent: off_topic
  - text: Truck HX-317 has been sold, please take it off the fleet list.
    intent: write_request
