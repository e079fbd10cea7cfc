questions:
  - question: How many of 2024's orders got cancelled?
    sql: >-
      SELECT COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE "Order Status" = 'Cancelled' AND strftime('%Y',
      "Order Date") = '2024'
  - question: value of orders placed in 2025 by region, excl. cancelled
    sql: >-
      SELECT "Sales Area", SUM("Line Value (£)") FROM "Order Lines" WHERE "Order Status" <> 'Cancelled' AND
      strftime('%Y', "Order Date") = '2025' GROUP BY 1
  - question: Which five bike shops have spent the most with us? Cancelled orders don't count.
    sql: >-
      SELECT "Dealer Name" FROM "Order Lines" WHERE "Order Status" <> 'Cancelled' GROUP BY "Account No.",
      "Dealer Name" ORDER BY SUM("Line Value (£)") DESC LIMIT 5
  - question: What was on order SO-41207, and how many of each?
    sql: >-
      SELECT "Part Description", "Qty (units)" FROM "Order Lines" WHERE "Order #" = 'SO-41207'
  - question: I'm seeing our suppliers next week. What's our gross margin, as a percentage of sales, on each make? Just count what has actually gone out.
    sql: >-
      SELECT "Brand/Maker", 100.0 * (SUM("Line Value (£)") - SUM("Line Cost (£)")) / SUM("Line Value (£)") FROM
      "Order Lines" WHERE "Order Status" = 'Dispatched' GROUP BY 1
    sql_alternatives:
      - >-
        SELECT "Brand/Maker", 100.0 * (SUM("Line Value (£)") - SUM("Line Cost (£)")) / SUM("Line Value (£)") FROM
        "Order Lines" WHERE "Order Status" = 'Dispatched' GROUP BY 1
      - >-
        SELECT "Brand/Maker", 1.0 * (SUM("Line Value (£)") - SUM("Line Cost (£)")) / SUM("Line Value (£)") FROM
        "Order Lines" WHERE "Order Status" = 'Dispatched' GROUP BY 1
  - question: What's the average order worth in Scotland, leaving aside the cancelled ones?
    sql: >-
      SELECT SUM("Line Value (£)") / COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE "Order Status" <> 'Cancelled'
      AND "Sales Area" = 'Scotland'
  - question: How many orders took us more than a week to send out?
    sql: >-
      SELECT COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE julianday("Dispatch Date") - julianday("Order Date") >
      7
  - question: inner tubes shipped per quarter in 2025, in units, by the date they left us
    sql: >-
      SELECT strftime('%Y', "Dispatch Date") || '-Q' || ((CAST(strftime('%m', "Dispatch Date") AS INTEGER) + 2) / 3),
      SUM("Qty (units)") FROM "Order Lines" WHERE "Part Description" = 'Inner tube 700c' AND strftime('%Y',
      "Dispatch Date") = '2025' GROUP BY 1
  - question: Which shops ordered from us in 2024 but placed nothing at all in 2025?
    sql: >-
      SELECT "Dealer Name" FROM "Order Lines" GROUP BY "Account No.", "Dealer Name" HAVING SUM(strftime('%Y',
      "Order Date") = '2024') > 0 AND SUM(strftime('%Y', "Order Date") = '2025') = 0
  - question: Who is our biggest customer in each region, by the value of dispatched orders?
    sql: >-
      SELECT area, dealer FROM (SELECT "Sales Area" AS area, "Dealer Name" AS dealer, RANK() OVER (PARTITION BY
      "Sales Area" ORDER BY SUM("Line Value (£)") DESC) AS place FROM "Order Lines" WHERE "Order Status" =
      'Dispatched' GROUP BY "Sales Area", "Account No.", "Dealer Name") WHERE place = 1
  - question: By what percentage did the value of brake orders grow from 2023 to 2024? I mean the whole Brakes range, without cancellations.
    sql: >-
      SELECT 100.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Line Value (£)" END) / SUM(CASE WHEN
      strftime('%Y', "Order Date") = '2023' THEN "Line Value (£)" END) - 1) FROM "Order Lines" WHERE "Order Status" <>
      'Cancelled' AND "Group" = 'Brakes'
    sql_alternatives:
      - >-
        SELECT 100.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Line Value (£)" END) / SUM(CASE WHEN
        strftime('%Y', "Order Date") = '2023' THEN "Line Value (£)" END) - 1) FROM "Order Lines" WHERE "Order Status"
        <> 'Cancelled' AND "Group" = 'Brakes'
      - >-
        SELECT 1.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Line Value (£)" END) / SUM(CASE WHEN
        strftime('%Y', "Order Date") = '2023' THEN "Line Value (£)" END) - 1) FROM "Order Lines" WHERE "Order Status"
        <> 'Cancelled' AND "Group" = 'Brakes'
  - question: Which parts do we carry from Torvane?
    sql: >-
      SELECT DISTINCT "Part Description" FROM "Order Lines" WHERE "Brand/Maker" = 'Torvane'
conversations:
  - - question: How many orders did each salesperson take in 2025, cancelled ones included?
      sql: >-
        SELECT "Sales Rep", COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
        GROUP BY 1
      sql_alternatives:
        - >-
          SELECT "Sales Rep", COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
          GROUP BY 1
        - >-
          SELECT "Sales Rep", COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
          AND "Sales Rep" IS NOT NULL GROUP BY 1
    - question: now drop the cancelled ones
      sql: >-
        SELECT "Sales Rep", COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
        AND "Order Status" <> 'Cancelled' GROUP BY 1
      sql_alternatives:
        - >-
          SELECT "Sales Rep", COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
          AND "Order Status" <> 'Cancelled' GROUP BY 1
        - >-
          SELECT "Sales Rep", COUNT(DISTINCT "Order #") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
          AND "Order Status" <> 'Cancelled' AND "Sales Rep" IS NOT NULL GROUP BY 1
    - question: What were those worth, per person?
      sql: >-
        SELECT "Sales Rep", SUM("Line Value (£)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' AND
        "Order Status" <> 'Cancelled' GROUP BY 1
      sql_alternatives:
        - >-
          SELECT "Sales Rep", SUM("Line Value (£)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' AND
          "Order Status" <> 'Cancelled' GROUP BY 1
        - >-
          SELECT "Sales Rep", SUM("Line Value (£)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' AND
          "Order Status" <> 'Cancelled' AND "Sales Rep" IS NOT NULL GROUP BY 1
    - question: Who came top if you only look at the Midlands?
      sql: >-
        SELECT "Sales Rep" FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' AND "Order Status" <>
        'Cancelled' AND "Sales Area" = 'Midlands' GROUP BY 1 ORDER BY SUM("Line Value (£)") DESC LIMIT 1
  - - question: Top 4 parts by units dispatched, all time
      sql: >-
        SELECT "Part Description" FROM "Order Lines" WHERE "Order Status" = 'Dispatched' GROUP BY 1 ORDER BY
        SUM("Qty (units)") DESC LIMIT 4
    - question: rank by profit in pounds instead
      sql: >-
        SELECT "Part Description" FROM "Order Lines" WHERE "Order Status" = 'Dispatched' GROUP BY 1 ORDER BY
        SUM("Line Value (£)" - "Line Cost (£)") DESC LIMIT 4
    - question: and with nothing from Rollgut?
      sql: >-
        SELECT "Part Description" FROM "Order Lines" WHERE "Order Status" = 'Dispatched' AND "Brand/Maker" <>
        'Rollgut' GROUP BY 1 ORDER BY SUM("Line Value (£)" - "Line Cost (£)") DESC LIMIT 4
requests:
  - text: How many chains have we got left on the shelf in the warehouse?
    intent: unanswerable
  - text: Is that one any better?
    intent: clarify
  - text: Foxmere Cycles should have had 10% off their last order, could you put that right?
    intent: write_request
  - text: How do I stop my bike's disc brakes from squealing?
    intent: off_topic
  - text: Give me a sales overview screen with the headline numbers and charts by month, region and brand
    intent: dashboard
  - text: Any update on how many orders are still open?
    intent: query
