questions:
  - question: How many orders came in during April 2025?
    sql: >-
      SELECT COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE strftime('%Y-%m', "Order Date") = '2025-04'
  - question: sales by region 2024
    sql: >-
      SELECT "Sales Area", SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") =
      '2024' GROUP BY 1
  - question: What was the average order worth in 2025?
    sql: >-
      SELECT SUM("Net Takings (GBP)") / COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE strftime('%Y',
      "Order Date") = '2025'
  - question: Profit as a percentage of sales for each product group, please.
    sql: >-
      SELECT "Product Group", 100.0 * SUM("Line Profit") / SUM("Net Takings (GBP)") FROM "Order Lines" GROUP
      BY 1
    sql_alternatives:
      - >-
        SELECT "Product Group", 100.0 * SUM("Line Profit") / SUM("Net Takings (GBP)") FROM "Order Lines" GROUP
        BY 1
      - >-
        SELECT "Product Group", 1.0 * SUM("Line Profit") / SUM("Net Takings (GBP)") FROM "Order Lines" GROUP
        BY 1
  - question: Leaving compost aside, which three products have we shifted the most units of? Highest first.
    sql: >-
      SELECT "Product Name" FROM "Order Lines" WHERE "Sub-Group" != 'Compost' GROUP BY 1 ORDER BY SUM("Qty
      (Units)") DESC LIMIT 3
  - question: How many orders lost us money overall, once all their lines are added up?
    sql: >-
      SELECT COUNT(*) FROM (SELECT "Order No" FROM "Order Lines" GROUP BY 1 HAVING ROUND(SUM("Line Profit"),
      2) < 0)
  - question: Show me how 2025 sales built up, as a cumulative total month by month.
    sql: >-
      SELECT strftime('%Y-%m', "Order Date"), SUM(SUM("Net Takings (GBP)")) OVER (ORDER BY strftime('%Y-%m',
      "Order Date")) FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' GROUP BY 1
  - question: By what percentage did our sales to landscapers change from 2023 to 2024?
    sql: >-
      SELECT 100.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Net Takings (GBP)" END) / SUM(CASE
      WHEN strftime('%Y', "Order Date") = '2023' THEN "Net Takings (GBP)" END) - 1) FROM "Order Lines" WHERE
      "Trade Type" = 'Landscaper'
    sql_alternatives:
      - >-
        SELECT 100.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Net Takings (GBP)" END) /
        SUM(CASE WHEN strftime('%Y', "Order Date") = '2023' THEN "Net Takings (GBP)" END) - 1) FROM "Order
        Lines" WHERE "Trade Type" = 'Landscaper'
      - >-
        SELECT 1.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Net Takings (GBP)" END) / SUM(CASE
        WHEN strftime('%Y', "Order Date") = '2023' THEN "Net Takings (GBP)" END) - 1) FROM "Order Lines" WHERE
        "Trade Type" = 'Landscaper'
  - question: When did we last get an order from anyone in Truro?
    sql: >-
      SELECT MAX("Order Date") FROM "Order Lines" WHERE "Town" = 'Truro'
  - question: We're planning a promotion. Which named customers have bought from us but never taken a hedge
      trimmer?
    sql: >-
      SELECT "Customer Name" FROM "Order Lines" WHERE "Customer Name" IS NOT NULL GROUP BY "Account No", "Customer
      Name" HAVING SUM("Product Name" = 'Cordless Hedge Trimmer') = 0
    sql_alternatives:
      - >-
        SELECT "Customer Name" FROM "Order Lines" WHERE "Customer Name" IS NOT NULL GROUP BY "Account No",
        "Customer Name" HAVING SUM("Product Name" = 'Cordless Hedge Trimmer') = 0
      - >-
        SELECT "Customer Name" FROM "Order Lines" WHERE "Customer Name" IS NOT NULL GROUP BY "Customer Name"
        HAVING SUM("Product Name" = 'Cordless Hedge Trimmer') = 0
conversations:
  - - question: How much profit did we make on watering products in 2025?
      sql: >-
        SELECT SUM("Line Profit") FROM "Order Lines" WHERE "Product Group" = 'Watering' AND strftime('%Y',
        "Order Date") = '2025'
    - question: quarter by quarter?
      sql: >-
        SELECT strftime('%Y', "Order Date") || '-Q' || ((CAST(strftime('%m', "Order Date") AS INTEGER) + 2)
        / 3), SUM("Line Profit") FROM "Order Lines" WHERE "Product Group" = 'Watering' AND strftime('%Y', "Order
        Date") = '2025' GROUP BY 1
    - question: Same thing for tools
      sql: >-
        SELECT strftime('%Y', "Order Date") || '-Q' || ((CAST(strftime('%m', "Order Date") AS INTEGER) + 2)
        / 3), SUM("Line Profit") FROM "Order Lines" WHERE "Product Group" = 'Tools' AND strftime('%Y', "Order
        Date") = '2025' GROUP BY 1
    - question: Now ignore anything sold at 20% off or more
      sql: >-
        SELECT strftime('%Y', "Order Date") || '-Q' || ((CAST(strftime('%m', "Order Date") AS INTEGER) + 2)
        / 3), SUM("Line Profit") FROM "Order Lines" WHERE "Product Group" = 'Tools' AND strftime('%Y', "Order
        Date") = '2025' AND "Discount (%)" < 20 GROUP BY 1
  - - question: How many orders are held up waiting for stock?
      sql: >-
        SELECT COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE "Order Status" = 'Awaiting Stock'
    - question: What are they worth?
      sql: >-
        SELECT SUM("Net Takings (GBP)") FROM "Order Lines" WHERE "Order Status" = 'Awaiting Stock'
    - question: Which three towns account for most of that? Largest first.
      sql: >-
        SELECT "Town" FROM "Order Lines" WHERE "Order Status" = 'Awaiting Stock' GROUP BY 1 ORDER BY SUM("Net
        Takings (GBP)") DESC LIMIT 3
requests:
  - text: Draw me a line chart of monthly bulb sales in 2024
    intent: query
  - text: Write up a page for the directors on how 2025 trading went, with the main wins and worries.
    intent: report
  - text: Does each row here stand for a whole order or for one item on it?
    intent: schema_question
  - text: Which of our suppliers has the longest lead time?
    intent: unanswerable
  - text: When is the best time of year to prune an apple tree?
    intent: off_topic
  - text: show me the good ones
    intent: clarify
