questions:
  - question: How many suites does each property have?
    sql: >-
      SELECT h.name, COUNT(ro.id) FROM hotels h LEFT JOIN rooms ro ON ro.hotel_id = h.id AND ro.room_type = 'suite'
      GROUP BY h.id
    sql_alternatives:
      - >-
        SELECT h.name, COUNT(ro.id) FROM hotels h LEFT JOIN rooms ro ON ro.hotel_id = h.id AND ro.room_type = 'suite'
        GROUP BY h.id
      - >-
        SELECT h.name, COUNT(ro.id) FROM hotels h JOIN rooms ro ON ro.hotel_id = h.id AND ro.room_type = 'suite' GROUP
        BY h.id
  - question: accommodation income, June to August 2025
    sql: >-
      SELECT SUM(r.total_cents) / 100.0 FROM reservations r WHERE r.status = 1 AND r.check_in BETWEEN '2025-06-01' AND
      '2025-08-31'
  - question: How many bookings due to arrive in 2024 just never turned up?
    sql: >-
      SELECT COUNT(*) FROM reservations WHERE status = 3 AND strftime('%Y', check_in) = '2024'
  - question: Which travel agent has the worst cancellation rate?
    sql: >-
      SELECT a.name FROM reservations r JOIN agencies a ON a.id = r.agency_id GROUP BY a.id ORDER BY AVG(r.status = 2)
      DESC LIMIT 1
  - question: What was the turnover of each hotel in 2024?
    sql: >-
      SELECT h.name, (SELECT SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms ro ON ro.id = r.room_id WHERE
      ro.hotel_id = h.id AND r.status = 1 AND strftime('%Y', r.check_in) = '2024') + (SELECT SUM(x.amount_cents) /
      100.0 FROM extra_charges x JOIN reservations r ON r.id = x.reservation_id JOIN rooms ro ON ro.id = r.room_id
      WHERE ro.hotel_id = h.id AND strftime('%Y', x.charged_on) = '2024') FROM hotels h
  - question: We're reviewing prices. What room revenue did we make per night sold in 2025, for each kind of room?
    sql: >-
      SELECT ro.room_type, SUM(r.total_cents) / 100.0 / SUM(r.nights) FROM reservations r JOIN rooms ro ON ro.id =
      r.room_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2025' GROUP BY 1
  - question: How many different VIPs have had a long stay with us?
    sql: >-
      SELECT COUNT(DISTINCT g.id) FROM reservations r JOIN guests g ON g.id = r.guest_id WHERE g.loyalty_tier IN
      ('gold', 'platinum') AND r.nights >= 7 AND r.status = 1
  - question: What proportion of nights sold at our Portuguese hotels came from direct bookings?
    sql: >-
      SELECT 100.0 * SUM(CASE WHEN r.agency_id IS NULL THEN r.nights ELSE 0 END) / SUM(r.nights) FROM reservations r
      JOIN rooms ro ON ro.id = r.room_id JOIN hotels h ON h.id = ro.hotel_id WHERE r.status = 1 AND h.country =
      'Portugal'
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(CASE WHEN r.agency_id IS NULL THEN r.nights ELSE 0 END) / SUM(r.nights) FROM reservations r
        JOIN rooms ro ON ro.id = r.room_id JOIN hotels h ON h.id = ro.hotel_id WHERE r.status = 1 AND h.country =
        'Portugal'
      - >-
        SELECT 1.0 * SUM(CASE WHEN r.agency_id IS NULL THEN r.nights ELSE 0 END) / SUM(r.nights) FROM reservations r
        JOIN rooms ro ON ro.id = r.room_id JOIN hotels h ON h.id = ro.hotel_id WHERE r.status = 1 AND h.country =
        'Portugal'
  - question: spa takings by year
    sql: >-
      SELECT strftime('%Y', charged_on), SUM(amount_cents) / 100.0 FROM extra_charges WHERE kind = 'spa' GROUP BY 1
  - question: At their commission rates, how many euros did each agency earn on our 2025 room revenue? Skip any that earned nothing.
    sql: >-
      SELECT a.name, SUM(r.total_cents * a.commission_pct) / 10000.0 FROM reservations r JOIN agencies a ON a.id =
      r.agency_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2025' GROUP BY a.id
  - question: How many completed stays had no extras at all put on the bill?
    sql: >-
      SELECT COUNT(*) FROM reservations r WHERE r.status = 1 AND NOT EXISTS (SELECT 1 FROM extra_charges x WHERE
      x.reservation_id = r.id)
  - question: Which months of 2025 beat that year's monthly average for nights sold?
    sql: >-
      WITH monthly AS (SELECT strftime('%Y-%m', check_in) AS month, SUM(nights) AS nights FROM reservations WHERE
      status = 1 AND strftime('%Y', check_in) = '2025' GROUP BY 1) SELECT month FROM monthly WHERE nights > (SELECT
      AVG(nights) FROM monthly)
conversations:
  - - question: Nights sold per hotel in 2024
      sql: >-
        SELECT h.name, SUM(r.nights) FROM reservations r JOIN rooms ro ON ro.id = r.room_id JOIN hotels h ON h.id =
        ro.hotel_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2024' GROUP BY h.id
    - question: only guests who live in Germany
      sql: >-
        SELECT h.name, SUM(r.nights) FROM reservations r JOIN rooms ro ON ro.id = r.room_id JOIN hotels h ON h.id =
        ro.hotel_id JOIN guests g ON g.id = r.guest_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2024' AND
        g.home_country = 'Germany' GROUP BY h.id
    - question: Same thing but room revenue
      sql: >-
        SELECT h.name, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms ro ON ro.id = r.room_id JOIN hotels h
        ON h.id = ro.hotel_id JOIN guests g ON g.id = r.guest_id WHERE r.status = 1 AND strftime('%Y', r.check_in) =
        '2024' AND g.home_country = 'Germany' GROUP BY h.id
    - question: OK, all guests again, and just the last quarter of that year
      sql: >-
        SELECT h.name, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms ro ON ro.id = r.room_id JOIN hotels h
        ON h.id = ro.hotel_id WHERE r.status = 1 AND r.check_in BETWEEN '2024-10-01' AND '2024-12-31' GROUP BY h.id
  - - question: What did each type of extra bring in during 2025?
      sql: >-
        SELECT x.kind, SUM(x.amount_cents) / 100.0 FROM extra_charges x WHERE strftime('%Y', x.charged_on) = '2025'
        GROUP BY 1
    - question: What about at the Seville hotel?
      sql: >-
        SELECT x.kind, SUM(x.amount_cents) / 100.0 FROM reservations r JOIN rooms ro ON ro.id = r.room_id JOIN hotels
        h ON h.id = ro.hotel_id JOIN extra_charges x ON x.reservation_id = r.id WHERE strftime('%Y', x.charged_on) =
        '2025' AND h.city = 'Seville' GROUP BY 1
    - question: Take out the restaurant and give me a single total
      sql: >-
        SELECT SUM(x.amount_cents) / 100.0 FROM reservations r JOIN rooms ro ON ro.id = r.room_id JOIN hotels h ON
        h.id = ro.hotel_id JOIN extra_charges x ON x.reservation_id = r.id WHERE strftime('%Y', x.charged_on) = '2025'
        AND h.city = 'Seville' AND x.kind <> 'restaurant'
requests:
  - text: Who do we class as a VIP?
    intent: schema_question
  - text: 'I''d like a board of charts to keep an eye on the Lisbon hotel: revenue, nights and cancellations'
    intent: dashboard
  - text: What did we spend on housekeeping wages in Porto?
    intent: unanswerable
  - text: Recommend somewhere nice for dinner in Lyon
    intent: off_topic
  - text: Cancelled bookings per hotel for 2025, please
    intent: query
  - text: Draft a written review of how the chain did in 2025 against 2024, for the owners
    intent: report
