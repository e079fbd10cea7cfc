questions:
  - question: What was our revenue in FY2025?
    sql: SELECT SUM(b.Total) FROM Booking b WHERE b.Status <> 'Cancelled' AND b.BookingDate BETWEEN '2024-04-01'
      AND '2025-03-31'
  - question: How many regulars do we have?
    sql: SELECT COUNT(*) FROM (SELECT PatronId FROM Booking WHERE Status <> 'Cancelled' GROUP BY PatronId HAVING
      COUNT(*) >= 10)
  - question: List the family shows
    sql: SELECT Title FROM Show WHERE MinimumAge <= 7
  - question: takings per theatre in the North, calendar 2024
    sql: SELECT v.Name, SUM(l.UnitPrice * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId
      JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId WHERE b.Status
      <> 'Cancelled' AND v.Town IN ('Leeds', 'York', 'Durham') AND b.BookingDate BETWEEN '2024-01-01' AND '2024-12-31'
      GROUP BY v.VenueId
  - question: Do people spend more online, on the phone or at the counter? Give me the average basket for each.
    sql: SELECT b.Channel, AVG(b.Total) FROM Booking b WHERE b.Status <> 'Cancelled' GROUP BY b.Channel
  - question: Which five productions sold the most tickets in the 2024 financial year? Best seller first.
    sql: SELECT s.Title FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance p ON
      p.PerformanceId = l.PerformanceId JOIN Show s ON s.ShowId = p.ShowId WHERE b.Status <> 'Cancelled' AND
      b.BookingDate BETWEEN '2023-04-01' AND '2024-03-31' GROUP BY s.ShowId ORDER BY SUM(l.Quantity) DESC LIMIT
      5
  - question: We're planning a win-back mailing. How many lapsed patrons do we have an email address for?
    sql: SELECT COUNT(*) FROM Patron WHERE Email IS NOT NULL AND PatronId IN (SELECT PatronId FROM Booking
      WHERE Status <> 'Cancelled' GROUP BY PatronId HAVING MAX(BookingDate) < '2025-01-01')
  - question: What percentage of all our revenue comes from family shows?
    sql: SELECT 100.0 * SUM(CASE WHEN s.MinimumAge <= 7 THEN l.UnitPrice * l.Quantity END) / SUM(l.UnitPrice
      * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance p ON p.PerformanceId
      = l.PerformanceId JOIN Show s ON s.ShowId = p.ShowId WHERE b.Status <> 'Cancelled'
    sql_alternatives:
      - SELECT 100.0 * SUM(CASE WHEN s.MinimumAge <= 7 THEN l.UnitPrice * l.Quantity END) / SUM(l.UnitPrice
        * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance p ON
        p.PerformanceId = l.PerformanceId JOIN Show s ON s.ShowId = p.ShowId WHERE b.Status <> 'Cancelled'
      - SELECT 1.0 * SUM(CASE WHEN s.MinimumAge <= 7 THEN l.UnitPrice * l.Quantity END) / SUM(l.UnitPrice *
        l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance p ON p.PerformanceId
        = l.PerformanceId JOIN Show s ON s.ShowId = p.ShowId WHERE b.Status <> 'Cancelled'
  - question: Monthly admissions in the West from January to June 2025
    sql: SELECT strftime('%Y-%m', b.BookingDate), SUM(l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId
      = l.BookingId JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId
      WHERE b.Status <> 'Cancelled' AND v.Town IN ('Bristol', 'Bath') AND b.BookingDate BETWEEN '2025-01-01'
      AND '2025-06-30' GROUP BY 1
  - question: By what percentage did takings grow from FY2024 to FY2025?
    sql: SELECT 100.0 * (SUM(CASE WHEN b.BookingDate BETWEEN '2024-04-01' AND '2025-03-31' THEN b.Total END)
      / SUM(CASE WHEN b.BookingDate BETWEEN '2023-04-01' AND '2024-03-31' THEN b.Total END) - 1) FROM Booking
      b WHERE b.Status <> 'Cancelled'
    sql_alternatives:
      - SELECT 100.0 * (SUM(CASE WHEN b.BookingDate BETWEEN '2024-04-01' AND '2025-03-31' THEN b.Total END)
        / SUM(CASE WHEN b.BookingDate BETWEEN '2023-04-01' AND '2024-03-31' THEN b.Total END) - 1) FROM Booking
        b WHERE b.Status <> 'Cancelled'
      - SELECT 1.0 * (SUM(CASE WHEN b.BookingDate BETWEEN '2024-04-01' AND '2025-03-31' THEN b.Total END) /
        SUM(CASE WHEN b.BookingDate BETWEEN '2023-04-01' AND '2024-03-31' THEN b.Total END) - 1) FROM Booking
        b WHERE b.Status <> 'Cancelled'
  - question: What was the average basket of our regulars in December 2024?
    sql: SELECT AVG(b.Total) FROM Booking b WHERE b.Status <> 'Cancelled' AND b.BookingDate BETWEEN '2024-12-01'
      AND '2024-12-31' AND b.PatronId IN (SELECT PatronId FROM Booking WHERE Status <> 'Cancelled' GROUP BY
      PatronId HAVING COUNT(*) >= 10)
  - question: For each venue, which production has brought in the most revenue?
    sql: SELECT Name, Title FROM (SELECT v.Name, s.Title, RANK() OVER (PARTITION BY v.VenueId ORDER BY SUM(l.UnitPrice
      * l.Quantity) DESC) AS place FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance
      p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId JOIN Show s ON s.ShowId
      = p.ShowId WHERE b.Status <> 'Cancelled' GROUP BY v.VenueId, s.ShowId) WHERE place = 1
  - question: 'The education team is asking: how many tickets did we sell for family shows up North in FY2025,
      leaving out matinees?'
    sql: SELECT SUM(l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN Performance
      p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId JOIN Show s ON s.ShowId
      = p.ShowId WHERE b.Status <> 'Cancelled' AND v.Town IN ('Leeds', 'York', 'Durham') AND s.MinimumAge <=
      7 AND p.IsMatinee = 0 AND b.BookingDate BETWEEN '2024-04-01' AND '2025-03-31'
  - question: Name the three lapsed patrons who gave us the most revenue, biggest first.
    sql: SELECT a.FirstName, a.LastName FROM Booking b JOIN Patron a ON a.PatronId = b.PatronId WHERE b.Status
      <> 'Cancelled' AND a.PatronId IN (SELECT PatronId FROM Booking WHERE Status <> 'Cancelled' GROUP BY PatronId
      HAVING MAX(BookingDate) < '2025-01-01') GROUP BY a.PatronId ORDER BY SUM(b.Total) DESC LIMIT 3
    sql_alternatives:
      - SELECT a.FirstName, a.LastName FROM Booking b JOIN Patron a ON a.PatronId = b.PatronId WHERE b.Status
        <> 'Cancelled' AND a.PatronId IN (SELECT PatronId FROM Booking WHERE Status <> 'Cancelled' GROUP BY
        PatronId HAVING MAX(BookingDate) < '2025-01-01') GROUP BY a.PatronId ORDER BY SUM(b.Total) DESC LIMIT
        3
      - SELECT a.FirstName || ' ' || a.LastName FROM Booking b JOIN Patron a ON a.PatronId = b.PatronId WHERE
        b.Status <> 'Cancelled' AND a.PatronId IN (SELECT PatronId FROM Booking WHERE Status <> 'Cancelled'
        GROUP BY PatronId HAVING MAX(BookingDate) < '2025-01-01') GROUP BY a.PatronId ORDER BY SUM(b.Total)
        DESC LIMIT 3
  - question: Which of our theatres holds the most people?
    sql: SELECT Name FROM Venue ORDER BY Seats DESC LIMIT 1
  - question: How many of the bookings made in March 2025 ended up cancelled?
    sql: SELECT COUNT(*) FROM Booking b WHERE b.Status = 'Cancelled' AND b.BookingDate BETWEEN '2025-03-01'
      AND '2025-03-31'
  - question: matinees per venue, calendar year 2025
    sql: SELECT v.Name, COUNT(*) FROM Performance p JOIN Venue v ON v.VenueId = p.VenueId WHERE p.IsMatinee
      = 1 AND p.PerformanceDate BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY v.VenueId
  - question: Are there any shows we've never actually put on stage? Which ones?
    sql: SELECT Title FROM Show WHERE ShowId NOT IN (SELECT ShowId FROM Performance)
  - question: How much money have we given back to customers, by reason?
    sql: SELECT Reason, SUM(Amount) FROM Refund GROUP BY Reason
    sql_alternatives:
      - SELECT Reason, SUM(Amount) FROM Refund GROUP BY Reason
      - SELECT Reason, SUM(Amount) FROM Refund WHERE Reason IS NOT NULL GROUP BY Reason
  - question: Who on the box office team has taken the most phone bookings?
    sql: SELECT a.FirstName, a.LastName FROM Booking b JOIN Staff a ON a.StaffId = b.StaffId WHERE b.Channel
      = 'Phone' GROUP BY a.StaffId ORDER BY COUNT(*) DESC LIMIT 1
    sql_alternatives:
      - SELECT a.FirstName, a.LastName FROM Booking b JOIN Staff a ON a.StaffId = b.StaffId WHERE b.Channel
        = 'Phone' GROUP BY a.StaffId ORDER BY COUNT(*) DESC LIMIT 1
      - SELECT a.FirstName || ' ' || a.LastName FROM Booking b JOIN Staff a ON a.StaffId = b.StaffId WHERE
        b.Channel = 'Phone' GROUP BY a.StaffId ORDER BY COUNT(*) DESC LIMIT 1
  - question: On average, how many days after the booking does a refund go out?
    sql: SELECT AVG(julianday(r.RefundDate) - julianday(b.BookingDate)) FROM Refund r JOIN Booking b ON b.BookingId
      = r.BookingId
  - question: Which shows have a longer running time than our average show?
    sql: SELECT Title FROM Show WHERE RunningMinutes > (SELECT AVG(RunningMinutes) FROM Show)
  - question: Ignoring cancellations, how many bookings have included an opera, and how many different people
      made them?
    sql: SELECT COUNT(DISTINCT b.BookingId), COUNT(DISTINCT b.PatronId) FROM BookingLine l JOIN Booking b ON
      b.BookingId = l.BookingId JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Show s ON s.ShowId
      = p.ShowId JOIN Category c ON c.CategoryId = s.CategoryId WHERE b.Status <> 'Cancelled' AND c.Name =
      'Opera'
  - question: Running total of the amount refunded, month by month, January to December 2024
    sql: SELECT strftime('%Y-%m', RefundDate), SUM(SUM(Amount)) OVER (ORDER BY strftime('%Y-%m', RefundDate))
      FROM Refund WHERE RefundDate BETWEEN '2024-01-01' AND '2024-12-31' GROUP BY 1
conversations:
  - - question: Revenue by venue for FY2025
      sql: SELECT v.Name, SUM(l.UnitPrice * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId =
        l.BookingId JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId
        WHERE b.Status <> 'Cancelled' AND b.BookingDate BETWEEN '2024-04-01' AND '2025-03-31' GROUP BY v.VenueId
    - question: just the North
      sql: SELECT v.Name, SUM(l.UnitPrice * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId =
        l.BookingId JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId
        WHERE b.Status <> 'Cancelled' AND b.BookingDate BETWEEN '2024-04-01' AND '2025-03-31' AND v.Town IN
        ('Leeds', 'York', 'Durham') GROUP BY v.VenueId
    - question: and the financial year before?
      sql: SELECT v.Name, SUM(l.UnitPrice * l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId =
        l.BookingId JOIN Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId
        WHERE b.Status <> 'Cancelled' AND b.BookingDate BETWEEN '2023-04-01' AND '2024-03-31' AND v.Town IN
        ('Leeds', 'York', 'Durham') GROUP BY v.VenueId
    - question: Show admissions instead
      sql: SELECT v.Name, SUM(l.Quantity) FROM BookingLine l JOIN Booking b ON b.BookingId = l.BookingId JOIN
        Performance p ON p.PerformanceId = l.PerformanceId JOIN Venue v ON v.VenueId = p.VenueId WHERE b.Status
        <> 'Cancelled' AND b.BookingDate BETWEEN '2023-04-01' AND '2024-03-31' AND v.Town IN ('Leeds', 'York',
        'Durham') GROUP BY v.VenueId
  - - question: How many performances has each family show had? Skip any that have had none.
      sql: SELECT s.Title, COUNT(*) FROM Performance p JOIN Show s ON s.ShowId = p.ShowId WHERE s.MinimumAge
        <= 7 GROUP BY s.ShowId
    - question: Don't count Lantern Hall
      sql: SELECT s.Title, COUNT(*) FROM Performance p JOIN Show s ON s.ShowId = p.ShowId JOIN Venue v ON v.VenueId
        = p.VenueId WHERE s.MinimumAge <= 7 AND v.Name <> 'Lantern Hall' GROUP BY s.ShowId
    - question: Which of those had more than 15?
      sql: SELECT s.Title FROM Performance p JOIN Show s ON s.ShowId = p.ShowId JOIN Venue v ON v.VenueId =
        p.VenueId WHERE s.MinimumAge <= 7 AND v.Name <> 'Lantern Hall' GROUP BY s.ShowId HAVING COUNT(*) >
        15
    - question: 'Something else: how many of our patrons live in Harrogate?'
      sql: SELECT COUNT(*) FROM Patron WHERE Town = 'Harrogate'
  - - question: What were our online takings between July and September 2025?
      sql: SELECT SUM(b.Total) FROM Booking b WHERE b.Status <> 'Cancelled' AND b.Channel = 'Online' AND b.BookingDate
        BETWEEN '2025-07-01' AND '2025-09-30'
    - question: split that by month
      sql: SELECT strftime('%Y-%m', b.BookingDate), SUM(b.Total) FROM Booking b WHERE b.Status <> 'Cancelled'
        AND b.Channel = 'Online' AND b.BookingDate BETWEEN '2025-07-01' AND '2025-09-30' GROUP BY 1
    - question: Actually include every way of booking, not only online
      sql: SELECT strftime('%Y-%m', b.BookingDate), SUM(b.Total) FROM Booking b WHERE b.Status <> 'Cancelled'
        AND b.BookingDate BETWEEN '2025-07-01' AND '2025-09-30' GROUP BY 1
requests:
  - text: Can you report the number of seats at Corn Loft?
    intent: query
  - text: Which bookings were cancelled in June 2025?
    intent: query
  - text: Put together a one-screen overview of ticket sales for the trustees, with the key figures and a few
      charts
    intent: dashboard
  - text: Why were takings in the West different in FY2025 from the year before?
    intent: report
  - text: What exactly counts as a lapsed patron?
    intent: schema_question
  - text: Where do we store the price someone paid for a ticket?
    intent: schema_question
  - text: How did that one do?
    intent: clarify
  - text: How much did we pay the actors in Moth Parade?
    intent: unanswerable
  - text: Suggest a good audition monologue for a teenager
    intent: off_topic
  - text: Would you mind moving booking 812 over to the next matinee?
    intent: write_request
