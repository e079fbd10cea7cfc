questions:
  - question: accommodation income per hotel, 2025
    sql: >-
      SELECT h.name, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels
      h ON h.id = m.hotel_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2025' GROUP BY h.id
  - question: What was the chain's turnover in the third quarter of 2024?
    sql: >-
      SELECT ((SELECT SUM(total_cents) FROM reservations WHERE status = 1 AND check_in BETWEEN '2024-07-01'
      AND '2024-09-30') + (SELECT SUM(amount_cents) FROM extra_charges WHERE charged_on BETWEEN '2024-07-01'
      AND '2024-09-30')) / 100.0
  - question: What's the cancellation rate on direct bookings?
    sql: >-
      SELECT 100.0 * SUM(status = 2) / COUNT(*) FROM reservations WHERE agency_id IS NULL
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(status = 2) / COUNT(*) FROM reservations WHERE agency_id IS NULL
      - >-
        SELECT 1.0 * SUM(status = 2) / COUNT(*) FROM reservations WHERE agency_id IS NULL
  - question: We want to send a thank-you card. How many of our VIPs have had at least one long stay?
    sql: >-
      SELECT COUNT(DISTINCT g.id) FROM reservations r JOIN guests g ON g.id = r.guest_id WHERE g.loyalty_tier
      IN ('gold', 'platinum') AND r.nights >= 7 AND r.status = 1
  - question: Nights sold at the Spanish hotels each month from June to September 2025
    sql: >-
      SELECT strftime('%Y-%m', r.check_in), SUM(r.nights) FROM reservations r JOIN rooms m ON m.id = r.room_id
      JOIN hotels h ON h.id = m.hotel_id WHERE r.status = 1 AND h.country = 'Spain' AND r.check_in BETWEEN
      '2025-06-01' AND '2025-09-30' GROUP BY 1
  - question: Which hotels grew their ancillary revenue by more than 20% from 2024 to 2025?
    sql: >-
      SELECT h.name FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels h ON h.id = m.hotel_id
      JOIN extra_charges e ON e.reservation_id = r.id GROUP BY h.id HAVING SUM(CASE WHEN strftime('%Y', e.charged_on)
      = '2025' THEN e.amount_cents ELSE 0 END) > 1.2 * SUM(CASE WHEN strftime('%Y', e.charged_on) = '2024'
      THEN e.amount_cents ELSE 0 END)
  - question: How many suites does each property have?
    sql: >-
      SELECT h.name, COUNT(m.id) FROM hotels h LEFT JOIN rooms m ON m.hotel_id = h.id AND m.room_type = 'suite'
      GROUP BY h.id
    sql_alternatives:
      - >-
        SELECT h.name, COUNT(m.id) FROM hotels h LEFT JOIN rooms m ON m.hotel_id = h.id AND m.room_type = 'suite'
        GROUP BY h.id
      - >-
        SELECT h.name, COUNT(m.id) FROM hotels h JOIN rooms m ON m.hotel_id = h.id AND m.room_type = 'suite'
        GROUP BY h.id
  - question: Across all reservations, cancelled or not, how many days ahead of arrival do guests from Germany
      book on average?
    sql: >-
      SELECT AVG(julianday(r.check_in) - julianday(r.booked_on)) FROM reservations r JOIN guests g ON g.id
      = r.guest_id WHERE g.home_country = 'Germany'
  - question: Which travel agents charge us more commission than the average agent does?
    sql: >-
      SELECT name FROM agencies WHERE commission_pct > (SELECT AVG(commission_pct) FROM agencies)
  - question: How many guests have actually stayed at four or more of our different hotels?
    sql: >-
      SELECT COUNT(*) FROM (SELECT r.guest_id FROM reservations r JOIN rooms m ON m.id = r.room_id WHERE r.status
      = 1 GROUP BY r.guest_id HAVING COUNT(DISTINCT m.hotel_id) >= 4)
conversations:
  - - question: Room revenue by type of room for 2024
      sql: >-
        SELECT m.room_type, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id
        JOIN hotels h ON h.id = m.hotel_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2024' GROUP
        BY 1
    - question: in Lisbon only
      sql: >-
        SELECT m.room_type, SUM(r.total_cents) / 100.0 FROM reservations r JOIN rooms m ON m.id = r.room_id
        JOIN hotels h ON h.id = m.hotel_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2024' AND h.city
        = 'Lisbon' GROUP BY 1
    - question: show room nights rather than money
      sql: >-
        SELECT m.room_type, SUM(r.nights) FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels
        h ON h.id = m.hotel_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2024' AND h.city = 'Lisbon'
        GROUP BY 1
    - question: OK, back to the whole chain
      sql: >-
        SELECT m.room_type, SUM(r.nights) FROM reservations r JOIN rooms m ON m.id = r.room_id JOIN hotels
        h ON h.id = m.hotel_id WHERE r.status = 1 AND strftime('%Y', r.check_in) = '2024' GROUP BY 1
  - - question: How many no-shows did we have among 2025 arrivals?
      sql: >-
        SELECT COUNT(*) FROM reservations WHERE status = 3 AND strftime('%Y', check_in) = '2025'
    - question: How many of those came through an agency?
      sql: >-
        SELECT COUNT(*) FROM reservations WHERE status = 3 AND strftime('%Y', check_in) = '2025' AND agency_id
        IS NOT NULL
    - question: Which agency had the most?
      sql: >-
        SELECT a.name FROM reservations r JOIN agencies a ON a.id = r.agency_id WHERE r.status = 3 AND strftime('%Y',
        r.check_in) = '2025' GROUP BY a.id ORDER BY COUNT(*) DESC LIMIT 1
requests:
  - text: Who exactly counts as a VIP here?
    intent: schema_question
  - text: Can I get a revenue dashboard for the two Portuguese hotels?
    intent: dashboard
  - text: Why did room revenue fall between August and October 2025?
    intent: report
  - text: What's the average review score guests give Casa Gaivota?
    intent: unanswerable
  - text: Would you mind bumping Greta Haas up to platinum?
    intent: write_request
  - text: Which bookings arriving in December 2025 were cancelled?
    intent: query
