questions:
  - question: room revenue 2024
    sql: SELECT SUM(r.total_cents) / 100.0 FROM reservations r WHERE r.status = 1 AND r.check_in BETWEEN '2024-01-01'
      AND '2024-12-31'
  - question: How many VIPs do we have on file?
    sql: SELECT COUNT(*) FROM guests g WHERE g.loyalty_tier IN ('gold', 'platinum')
  - question: What's the cancellation rate at each hotel?
    sql: SELECT h.name, 100.0 * SUM(r.status = 2) / COUNT(*) FROM reservations r JOIN rooms m ON m.id = r.room_id
      JOIN hotels h ON h.id = m.hotel_id GROUP BY h.id
    sql_alternatives:
      - SELECT h.name, 100.0 * SUM(r.status = 2) / COUNT(*) FROM reservations r JOIN rooms m ON m.id = r.room_id
        JOIN hotels h ON h.id = m.hotel_id GROUP BY h.id
      - SELECT h.name, 1.0 * SUM(r.status = 2) / COUNT(*) FROM reservations r JOIN rooms m ON m.id = r.room_id
        JOIN hotels h ON h.id = m.hotel_id GROUP BY h.id
  - question: How many nights did we sell in each quarter of 2025?
    sql: SELECT strftime('%Y', r.check_in) || '-Q' || ((CAST(strftime('%m', r.check_in) AS INTEGER) + 2) /
      3), SUM(r.nights) FROM reservations r WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31'
      GROUP BY 1
  - question: The bank wants our turnover for 2025. What was it?
    sql: SELECT (SELECT SUM(r.total_cents) / 100.0 FROM reservations r WHERE r.status = 1 AND r.check_in BETWEEN
      '2025-01-01' AND '2025-12-31') + (SELECT SUM(x.amount_cents) / 100.0 FROM extra_charges x WHERE x.charged_on
      BETWEEN '2025-01-01' AND '2025-12-31')
  - question: Total revenue per hotel for 2024, highest first
    sql: SELECT name, SUM(cents) / 100.0 FROM (SELECT h.name, r.total_cents AS cents FROM reservations r JOIN
      rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id WHERE r.status = 1 AND r.check_in BETWEEN
      '2024-01-01' AND '2024-12-31' UNION ALL SELECT h.name, x.amount_cents FROM extra_charges x JOIN reservations
      r ON r.id = x.reservation_id JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id WHERE
      x.charged_on BETWEEN '2024-01-01' AND '2024-12-31') GROUP BY name ORDER BY 2 DESC
  - question: How many long stays began in summer 2025, June through August?
    sql: SELECT COUNT(*) FROM reservations r WHERE r.status = 1 AND r.nights >= 7 AND r.check_in BETWEEN '2025-06-01'
      AND '2025-08-31'
  - question: What share of our 2025 room revenue came from people who booked direct?
    sql: SELECT 100.0 * SUM(CASE WHEN r.agency_id IS NULL THEN r.total_cents END) / SUM(r.total_cents) FROM
      reservations r WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31'
    sql_alternatives:
      - SELECT 100.0 * SUM(CASE WHEN r.agency_id IS NULL THEN r.total_cents END) / SUM(r.total_cents) FROM
        reservations r WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31'
      - SELECT 1.0 * SUM(CASE WHEN r.agency_id IS NULL THEN r.total_cents END) / SUM(r.total_cents) FROM reservations
        r WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31'
  - question: Break down ancillary income by type of charge, everything but parking
    sql: SELECT x.kind, SUM(x.amount_cents) / 100.0 FROM extra_charges x WHERE x.kind <> 'parking' GROUP BY
      x.kind
  - question: I'd like to send a few thank-you notes. Who are our top five VIP guests by room nights?
    sql: SELECT g.full_name FROM reservations r JOIN guests g ON g.id = r.guest_id WHERE r.status = 1 AND g.loyalty_tier
      IN ('gold', 'platinum') GROUP BY g.id ORDER BY SUM(r.nights) DESC LIMIT 5
  - question: By what percentage did accommodation income at the Spanish hotels change in 2025 compared with
      2024?
    sql: SELECT 100.0 * SUM(CASE WHEN r.check_in BETWEEN '2025-01-01' AND '2025-12-31' THEN r.total_cents END)
      / SUM(CASE WHEN r.check_in BETWEEN '2024-01-01' AND '2024-12-31' THEN r.total_cents END) - 100.0 FROM
      reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id WHERE r.status = 1
      AND h.country = 'Spain'
    sql_alternatives:
      - SELECT 100.0 * SUM(CASE WHEN r.check_in BETWEEN '2025-01-01' AND '2025-12-31' THEN r.total_cents END)
        / SUM(CASE WHEN r.check_in BETWEEN '2024-01-01' AND '2024-12-31' THEN r.total_cents END) - 100.0 FROM
        reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id WHERE r.status =
        1 AND h.country = 'Spain'
      - SELECT 1.0 * SUM(CASE WHEN r.check_in BETWEEN '2025-01-01' AND '2025-12-31' THEN r.total_cents END)
        / SUM(CASE WHEN r.check_in BETWEEN '2024-01-01' AND '2024-12-31' THEN r.total_cents END) - 1.0 FROM
        reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id WHERE r.status =
        1 AND h.country = 'Spain'
  - question: How much have VIPs spent on extras during long stays?
    sql: SELECT SUM(x.amount_cents) / 100.0 FROM extra_charges x JOIN reservations r ON r.id = x.reservation_id
      JOIN guests g ON g.id = r.guest_id WHERE g.loyalty_tier IN ('gold', 'platinum') AND r.status = 1 AND
      r.nights >= 7
  - question: Which type of room earns the most room revenue in each hotel?
    sql: SELECT name, room_type FROM (SELECT h.name, m.room_type, RANK() OVER (PARTITION BY h.id ORDER BY SUM(r.total_cents)
      DESC) AS place FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id
      WHERE r.status = 1 GROUP BY h.id, m.room_type) WHERE place = 1
  - question: What proportion of direct bookings get cancelled?
    sql: SELECT 100.0 * SUM(r.status = 2) / COUNT(*) FROM reservations r WHERE r.agency_id IS NULL
    sql_alternatives:
      - SELECT 100.0 * SUM(r.status = 2) / COUNT(*) FROM reservations r WHERE r.agency_id IS NULL
      - SELECT 1.0 * SUM(r.status = 2) / COUNT(*) FROM reservations r WHERE r.agency_id IS NULL
  - question: Which hotels do we have in Portugal?
    sql: SELECT name FROM hotels WHERE country = 'Portugal'
  - question: number of suites per hotel
    sql: SELECT h.name, COUNT(*) FROM rooms m JOIN hotels h ON h.id = m.hotel_id WHERE m.room_type = 'suite'
      GROUP BY h.id
    sql_alternatives:
      - SELECT h.name, COUNT(*) FROM rooms m JOIN hotels h ON h.id = m.hotel_id WHERE m.room_type = 'suite'
        GROUP BY h.id
      - SELECT h.name, SUM(m.room_type = 'suite') FROM rooms m JOIN hotels h ON h.id = m.hotel_id GROUP BY
        h.id
  - question: Of the bookings due to arrive in 2024, how many just never turned up?
    sql: SELECT COUNT(*) FROM reservations r WHERE r.status = 3 AND r.check_in BETWEEN '2024-01-01' AND '2024-12-31'
  - question: Which travel agents have never sent us a booking?
    sql: SELECT a.name FROM agencies a WHERE NOT EXISTS (SELECT 1 FROM reservations r WHERE r.agency_id = a.id)
  - question: Across all reservations, cancelled or not, how many days ahead of arrival do people book on average?
    sql: SELECT AVG(julianday(r.check_in) - julianday(r.booked_on)) FROM reservations r
  - question: How many guests have actually stayed with us more than 10 times?
    sql: SELECT COUNT(*) FROM (SELECT r.guest_id FROM reservations r WHERE r.status = 1 GROUP BY r.guest_id
      HAVING COUNT(*) > 10)
  - question: What do we advertise a double at in Seville, in euros a night on average?
    sql: SELECT AVG(m.list_rate_cents) / 100.0 FROM rooms m JOIN hotels h ON h.id = m.hotel_id WHERE h.city
      = 'Seville' AND m.room_type = 'double'
  - question: How many completed stays has Casa Gaivota had from guests who live in Germany, and how many different
      guests was that?
    sql: SELECT COUNT(*), COUNT(DISTINCT r.guest_id) FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN
      hotels h ON h.id = m.hotel_id JOIN guests g ON g.id = r.guest_id WHERE r.status = 1 AND h.name = 'Casa
      Gaivota' AND g.home_country = 'Germany'
  - question: Which agencies charge a higher commission percentage than the average agency?
    sql: SELECT name FROM agencies WHERE commission_pct > (SELECT AVG(commission_pct) FROM agencies)
  - question: Cumulative number of reservations by the month they were made, first half of 2025, whatever became
      of them
    sql: SELECT strftime('%Y-%m', r.booked_on), SUM(COUNT(*)) OVER (ORDER BY strftime('%Y-%m', r.booked_on))
      FROM reservations r WHERE r.booked_on BETWEEN '2025-01-01' AND '2025-06-30' GROUP BY 1
conversations:
  - - question: Room revenue by hotel in 2025
      sql: SELECT h.name, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN
        hotels h ON h.id = m.hotel_id WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31'
        GROUP BY h.id
    - question: only direct bookings
      sql: SELECT h.name, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN
        hotels h ON h.id = m.hotel_id WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31'
        AND r.agency_id IS NULL GROUP BY h.id
    - question: by room type rather than hotel
      sql: SELECT m.room_type, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id
        WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31' AND r.agency_id IS NULL GROUP
        BY m.room_type
    - question: OK, put the agency bookings back in
      sql: SELECT m.room_type, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id
        WHERE r.status = 1 AND r.check_in BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY m.room_type
  - - question: How much did the spa bring in during 2024?
      sql: SELECT SUM(x.amount_cents) / 100.0 FROM extra_charges x WHERE x.kind = 'spa' AND x.charged_on BETWEEN
        '2024-01-01' AND '2024-12-31'
    - question: And the restaurant?
      sql: SELECT SUM(x.amount_cents) / 100.0 FROM extra_charges x WHERE x.kind = 'restaurant' AND x.charged_on
        BETWEEN '2024-01-01' AND '2024-12-31'
    - question: Can I see that quarter by quarter?
      sql: SELECT strftime('%Y', x.charged_on) || '-Q' || ((CAST(strftime('%m', x.charged_on) AS INTEGER) +
        2) / 3), SUM(x.amount_cents) / 100.0 FROM extra_charges x WHERE x.kind = 'restaurant' AND x.charged_on
        BETWEEN '2024-01-01' AND '2024-12-31' GROUP BY 1
  - - question: Room nights for 2023 in each city where we have a hotel
      sql: SELECT h.city, SUM(r.nights) FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h
        ON h.id = m.hotel_id WHERE r.status = 1 AND r.check_in BETWEEN '2023-01-01' AND '2023-12-31' GROUP
        BY h.city
    - question: without the suites
      sql: SELECT h.city, SUM(r.nights) FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h
        ON h.id = m.hotel_id WHERE r.status = 1 AND r.check_in BETWEEN '2023-01-01' AND '2023-12-31' AND m.room_type
        <> 'suite' GROUP BY h.city
    - question: just the top two
      sql: SELECT h.city FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id
        WHERE r.status = 1 AND r.check_in BETWEEN '2023-01-01' AND '2023-12-31' AND m.room_type <> 'suite'
        GROUP BY h.city ORDER BY SUM(r.nights) DESC LIMIT 2
    - question: What commission rate does Roamwell take?
      sql: SELECT commission_pct FROM agencies WHERE name = 'Roamwell'
      sql_alternatives:
        - SELECT commission_pct FROM agencies WHERE name = 'Roamwell'
        - SELECT commission_pct / 100.0 FROM agencies WHERE name = 'Roamwell'
requests:
  - text: Give me an update on how many no-shows we had in November 2025
    intent: query
  - text: Make me a table of rooms per hotel
    intent: query
  - text: 'I need a dashboard for the general managers: revenue, nights sold and cancellations'
    intent: dashboard
  - text: Write up a short analysis of how Ribeira Lodge did in 2025 and what drove it
    intent: report
  - text: What does status 3 mean on a reservation?
    intent: schema_question
  - text: compare them
    intent: clarify
  - text: What's our average guest review score for cleanliness?
    intent: unanswerable
  - text: Translate 'breakfast is served until ten' into Portuguese
    intent: off_topic
  - text: Please bump guest 42 up to platinum
    intent: write_request
  - text: Let's get rid of all the cancelled reservations from 2023
    intent: write_request
