# Model-labelled cases.
questions:
- question: What was our turnover in 2024?
  sql: SELECT SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2024'
- question: how many orders came in during March 2025
  sql: SELECT COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE strftime('%Y-%m', "Order Date") = '2025-03'
- question: profit by product group
  sql: SELECT "Product Group", SUM("Line Profit") FROM "Order Lines" GROUP BY 1
- question: Who are our five biggest customers by spend, biggest first?
  sql: SELECT "Customer Name" FROM "Order Lines" WHERE "Customer Name" IS NOT NULL GROUP BY "Customer Name" ORDER BY SUM("Net Takings (GBP)") DESC LIMIT 5
- question: How many steel trowels have we shifted altogether?
  sql: SELECT SUM("Qty (Units)") FROM "Order Lines" WHERE "Product Name" = 'Steel Trowel'
- question: What was on order SO-20752? I need the items and how many of each.
  sql: SELECT "Product Name", "Qty (Units)" FROM "Order Lines" WHERE "Order No" = 'SO-20752'
- question: monthly sales, first half of 2025
  sql: SELECT strftime('%Y-%m', "Order Date"), SUM("Net Takings (GBP)") FROM "Order Lines" WHERE "Order Date" BETWEEN '2025-01-01' AND '2025-06-30' GROUP BY 1
- question: I'm seeing the area reps on Thursday - what was the average order worth in each area in 2025?
  sql: SELECT "Sales Area", SUM("Net Takings (GBP)") / COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' GROUP BY 1
- question: How many different customer accounts bought hoses in the last quarter of 2024?
  sql: SELECT COUNT(DISTINCT "Account No") FROM "Order Lines" WHERE "Sub-Group" = 'Hoses' AND "Order Date" BETWEEN '2024-10-01' AND '2024-12-31'
- question: Leaving tools and watering aside, what did each town bring in for 2023?
  sql: SELECT "Town", SUM("Net Takings (GBP)") FROM "Order Lines" WHERE "Product Group" NOT IN ('Tools', 'Watering') AND strftime('%Y', "Order Date") = '2023' GROUP BY 1
- question: What share of our 2025 revenue came from landscapers?
  sql: SELECT 100.0 * SUM(CASE WHEN "Trade Type" = 'Landscaper' THEN "Net Takings (GBP)" ELSE 0 END) / SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
  sql_alternatives:
  - SELECT 100.0 * SUM(CASE WHEN "Trade Type" = 'Landscaper' THEN "Net Takings (GBP)" ELSE 0 END) / SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
  - SELECT 1.0 * SUM(CASE WHEN "Trade Type" = 'Landscaper' THEN "Net Takings (GBP)" ELSE 0 END) / SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025'
- question: profit margin % for each sub-group
  sql: SELECT "Sub-Group", 100.0 * SUM("Line Profit") / SUM("Net Takings (GBP)") FROM "Order Lines" GROUP BY 1
  sql_alternatives:
  - SELECT "Sub-Group", 100.0 * SUM("Line Profit") / SUM("Net Takings (GBP)") FROM "Order Lines" GROUP BY 1
  - SELECT "Sub-Group", 1.0 * SUM("Line Profit") / SUM("Net Takings (GBP)") FROM "Order Lines" GROUP BY 1
- question: How many orders took more than five days to go out of the door?
  sql: SELECT COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE julianday("Dispatch Date") - julianday("Order Date") > 5
- question: Which products have never been sold at a loss?
  sql: SELECT "Product Name" FROM "Order Lines" GROUP BY 1 HAVING MIN("Line Profit") >= 0
- question: How many orders are still waiting for stock, and what are they worth in total?
  sql: SELECT COUNT(DISTINCT "Order No"), SUM("Net Takings (GBP)") FROM "Order Lines" WHERE "Order Status" = 'Awaiting Stock'
- question: How many accounts ordered from us more than 10 times in 2025?
  sql: SELECT COUNT(*) FROM (SELECT "Account No" FROM "Order Lines" WHERE "Account No" IS NOT NULL AND strftime('%Y', "Order Date") = '2025' GROUP BY 1 HAVING COUNT(DISTINCT "Order No") > 10)
- question: How much did we take on items with 20% or more knocked off?
  sql: SELECT SUM("Net Takings (GBP)") FROM "Order Lines" WHERE "Discount (%)" >= 20
- question: By what percentage did each area's sales grow from 2024 to 2025?
  sql: SELECT "Sales Area", 100.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2025' THEN "Net Takings (GBP)" END) / SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Net Takings (GBP)" END) - 1) FROM "Order Lines" GROUP BY 1
  sql_alternatives:
  - SELECT "Sales Area", 100.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2025' THEN "Net Takings (GBP)" END) / SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Net Takings (GBP)" END) - 1) FROM "Order Lines" GROUP BY 1
  - SELECT "Sales Area", 1.0 * (SUM(CASE WHEN strftime('%Y', "Order Date") = '2025' THEN "Net Takings (GBP)" END) / SUM(CASE WHEN strftime('%Y', "Order Date") = '2024' THEN "Net Takings (GBP)" END) - 1) FROM "Order Lines" GROUP BY 1
- question: For each town, which product has made us the most profit?
  sql: SELECT "Town", "Product Name" FROM (SELECT "Town", "Product Name", RANK() OVER (PARTITION BY "Town" ORDER BY SUM("Line Profit") DESC) AS place FROM "Order Lines" GROUP BY 1, 2) WHERE place = 1
- question: Show the running total of profit through 2024, month by month.
  sql: SELECT strftime('%Y-%m', "Order Date"), SUM(SUM("Line Profit")) OVER (ORDER BY strftime('%Y-%m', "Order Date")) FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2024' GROUP BY 1
conversations:
- - question: sales by area
    sql: SELECT "Sales Area", SUM("Net Takings (GBP)") FROM "Order Lines" GROUP BY 1
  - question: just 2025 please
    sql: SELECT "Sales Area", SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' GROUP BY 1
  - question: take compost out
    sql: SELECT "Sales Area", SUM("Net Takings (GBP)") FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2025' AND "Sub-Group" <> 'Compost' GROUP BY 1
  - question: OK, go back to all years
    sql: SELECT "Sales Area", SUM("Net Takings (GBP)") FROM "Order Lines" WHERE "Sub-Group" <> 'Compost' GROUP BY 1
- - question: Top 4 products by units sold in 2024
    sql: SELECT "Product Name" FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2024' GROUP BY "Product Name" ORDER BY SUM("Qty (Units)") DESC LIMIT 4
  - question: and by profit?
    sql: SELECT "Product Name" FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2024' GROUP BY "Product Name" ORDER BY SUM("Line Profit") DESC LIMIT 4
  - question: Which of those are in Seeds & Bulbs?
    sql: SELECT "Product Name" FROM (SELECT "Product Name", "Product Group" FROM "Order Lines" WHERE strftime('%Y', "Order Date") = '2024' GROUP BY 1, 2 ORDER BY SUM("Line Profit") DESC LIMIT 4) WHERE "Product Group" = 'Seeds & Bulbs'
- - question: How many orders did nurseries place in 2025?
    sql: SELECT COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE "Trade Type" = 'Nursery' AND strftime('%Y', "Order Date") = '2025'
  - question: split that by quarter
    sql: SELECT strftime('%Y', "Order Date") || '-Q' || ((CAST(strftime('%m', "Order Date") AS INTEGER) + 2) / 3), COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE "Trade Type" = 'Nursery' AND strftime('%Y', "Order Date") = '2025' GROUP BY 1
  - question: what about garden centres?
    sql: SELECT strftime('%Y', "Order Date") || '-Q' || ((CAST(strftime('%m', "Order Date") AS INTEGER) + 2) / 3), COUNT(DISTINCT "Order No") FROM "Order Lines" WHERE "Trade Type" = 'Garden Centre' AND strftime('%Y', "Order Date") = '2025' GROUP BY 1
  - question: 'Different question: when did we last get an order for a water butt?'
    sql: SELECT MAX("Order Date") FROM "Order Lines" WHERE "Product Name" = 'Water Butt 200L'
requests:
- text: Can you report the number of orders we had from Kendal in 2024?
  intent: query
- text: Which orders were dispatched on 2 May 2025?
  intent: query
- text: Put together one screen of charts for sales, profit and top customers
  intent: dashboard
- text: Why did profit fall between the second and third quarters of 2025?
  intent: report
- text: Write me a few paragraphs on how discounting has affected our margins
  intent: report
- text: What does the Trade Type column hold?
  intent: schema_question
- text: how about the other one
  intent: clarify
- text: Which supplier do we buy our compost from?
  intent: unanswerable
- text: When is the best time to prune roses?
  intent: off_topic
- text: Would you mind marking SO-21290 as dispatched?
  intent: write_request
