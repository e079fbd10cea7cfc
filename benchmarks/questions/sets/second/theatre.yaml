questions:
  - question: What were our takings in FY2024?
    sql: >-
      SELECT SUM(b.Total) FROM Booking b WHERE b.Status != 'Cancelled' AND b.BookingDate BETWEEN '2023-04-01'
      AND '2024-03-31'
  - question: admissions per venue in the North, calendar 2025
    sql: >-
      SELECT v.Name, SUM(l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance
      p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId WHERE b.Status != 'Cancelled'
      AND v.Town IN ('Leeds', 'York', 'Durham') AND strftime('%Y', b.BookingDate) = '2025' GROUP BY v.VenueId
  - question: How does the average basket compare between online, phone and counter sales?
    sql: >-
      SELECT b.Channel, AVG(b.Total) FROM Booking b WHERE b.Status != 'Cancelled' GROUP BY b.Channel
  - question: Marketing wants to run a win-back mailing. How many lapsed patrons do we have an email address
      for?
    sql: >-
      SELECT COUNT(*) FROM (SELECT b.PatronId FROM Booking b JOIN Patron p ON p.PatronId = b.PatronId WHERE
      b.Status != 'Cancelled' AND p.Email IS NOT NULL GROUP BY b.PatronId HAVING MAX(b.BookingDate) < '2025-01-01')
  - question: Rank our top three family shows by revenue.
    sql: >-
      SELECT s.Title FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance p ON p.PerformanceId
      = l.PerformanceId JOIN Show s ON s.ShowId = p.ShowId WHERE b.Status != 'Cancelled' AND s.MinimumAge <=
      7 GROUP BY s.ShowId ORDER BY SUM(l.UnitPrice * l.Quantity) DESC LIMIT 3
  - question: What percentage of all our revenue comes from regulars?
    sql: >-
      SELECT 100.0 * SUM(CASE WHEN bookings >= 10 THEN revenue ELSE 0 END) / SUM(revenue) FROM (SELECT COUNT(*)
      AS bookings, SUM(b.Total) AS revenue FROM Booking b WHERE b.Status != 'Cancelled' GROUP BY b.PatronId)
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(CASE WHEN bookings >= 10 THEN revenue ELSE 0 END) / SUM(revenue) FROM (SELECT COUNT(*)
        AS bookings, SUM(b.Total) AS revenue FROM Booking b WHERE b.Status != 'Cancelled' GROUP BY b.PatronId)
      - >-
        SELECT 1.0 * SUM(CASE WHEN bookings >= 10 THEN revenue ELSE 0 END) / SUM(revenue) FROM (SELECT COUNT(*)
        AS bookings, SUM(b.Total) AS revenue FROM Booking b WHERE b.Status != 'Cancelled' GROUP BY b.PatronId)
  - question: Which titles run longer than two and a half hours?
    sql: >-
      SELECT Title FROM Show WHERE RunningMinutes > 150
  - question: How much money did we give back because of illness, and how many bookings did that involve?
    sql: >-
      SELECT SUM(Amount), COUNT(DISTINCT BookingId) FROM Refund WHERE Reason = 'Illness'
  - question: Are there any shows that have never been staged at Tallow Studio? List them.
    sql: >-
      SELECT Title FROM Show WHERE ShowId NOT IN (SELECT p.ShowId FROM Performance p JOIN Venue v ON v.VenueId
      = p.VenueId WHERE v.Name = 'Tallow Studio')
  - question: How many matinees did each theatre put on between January 2024 and June 2025 inclusive?
    sql: >-
      SELECT v.Name, COUNT(*) FROM Performance p JOIN Venue v ON v.VenueId = p.VenueId WHERE p.IsMatinee =
      1 AND p.PerformanceDate BETWEEN '2024-01-01' AND '2025-06-30' GROUP BY v.VenueId
conversations:
  - - question: Revenue by price band for FY2025
      sql: >-
        SELECT n.Name, SUM(l.UnitPrice * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId
        JOIN PriceBand n ON n.PriceBandId = l.PriceBandId WHERE b.Status != 'Cancelled' AND b.BookingDate BETWEEN
        '2024-04-01' AND '2025-03-31' GROUP BY n.PriceBandId
    - question: just the West
      sql: >-
        SELECT n.Name, SUM(l.UnitPrice * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId
        JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId JOIN
        PriceBand n ON n.PriceBandId = l.PriceBandId WHERE b.Status != 'Cancelled' AND b.BookingDate BETWEEN
        '2024-04-01' AND '2025-03-31' AND v.Town IN ('Bristol', 'Bath') GROUP BY n.PriceBandId
    - question: What's that in admissions?
      sql: >-
        SELECT n.Name, SUM(l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN
        Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId JOIN PriceBand
        n ON n.PriceBandId = l.PriceBandId WHERE b.Status != 'Cancelled' AND b.BookingDate BETWEEN '2024-04-01'
        AND '2025-03-31' AND v.Town IN ('Bristol', 'Bath') GROUP BY n.PriceBandId
    - question: and the financial year before?
      sql: >-
        SELECT n.Name, SUM(l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN
        Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId JOIN PriceBand
        n ON n.PriceBandId = l.PriceBandId WHERE b.Status != 'Cancelled' AND b.BookingDate BETWEEN '2023-04-01'
        AND '2024-03-31' AND v.Town IN ('Bristol', 'Bath') GROUP BY n.PriceBandId
  - - question: How many performances has each production had?
      sql: >-
        SELECT s.Title, COUNT(p.PerformanceId) FROM Show s JOIN Performance p ON p.ShowId = s.ShowId GROUP
        BY s.ShowId
      sql_alternatives:
        - >-
          SELECT s.Title, COUNT(p.PerformanceId) FROM Show s JOIN Performance p ON p.ShowId = s.ShowId GROUP
          BY s.ShowId
        - >-
          SELECT s.Title, COUNT(p.PerformanceId) FROM Show s LEFT JOIN Performance p ON p.ShowId = s.ShowId
          GROUP BY s.ShowId
    - question: Don't count the matinees
      sql: >-
        SELECT s.Title, COUNT(p.PerformanceId) FROM Show s JOIN Performance p ON p.ShowId = s.ShowId AND p.IsMatinee
        = 0 GROUP BY s.ShowId
      sql_alternatives:
        - >-
          SELECT s.Title, COUNT(p.PerformanceId) FROM Show s JOIN Performance p ON p.ShowId = s.ShowId AND
          p.IsMatinee = 0 GROUP BY s.ShowId
        - >-
          SELECT s.Title, COUNT(p.PerformanceId) FROM Show s LEFT JOIN Performance p ON p.ShowId = s.ShowId
          AND p.IsMatinee = 0 GROUP BY s.ShowId
    - question: top two only, in order
      sql: >-
        SELECT s.Title FROM Show s JOIN Performance p ON p.ShowId = s.ShowId WHERE p.IsMatinee = 0 GROUP BY
        s.ShowId ORDER BY COUNT(*) DESC LIMIT 2
requests:
  - text: How is a booking linked to the venue where the show is on?
    intent: schema_question
  - text: 'Box office KPIs at a glance, please: a page of tiles and charts for takings, admissions and refunds.'
    intent: dashboard
  - text: Explain what drove the change in takings from FY2024 to FY2025.
    intent: report
  - text: how about the rest
    intent: clarify
  - text: Can you translate 'enjoy the show' into Italian?
    intent: off_topic
  - text: Tell me which box office clerk handled the most bookings in 2025.
    intent: query
