"""A model's sentences, held against the results of real queries."""

from dataclasses import replace

import pandas as pd
import pytest

import sqlagent
from sqlagent.agents.claims import borne_out, recommended
from sqlagent.agents.evidence import Evidence
from sqlagent.assistant import team_of
from sqlagent.core.records import Finding
from sqlagent.results.answer import outcome_of

GOAL = "How are we doing, and where do people live?"
REVENUE = {"Nordland": (400, 500, 300), "Sudland": (100, 200, 300), "Ostland": (80, 70, 50)}
VISITS = {"Nordland": 10, "Sudland": 30, "Ostland": 10}
GROUPED = "SELECT region, SUM(revenue) AS total FROM sales GROUP BY region"
BOTH = "SELECT region, SUM(revenue) AS revenue, SUM(visits) AS visits FROM sales GROUP BY 1"
TYPED = {"metrics": ["SUM(sales.revenue)"], "by": ["sales.region"]}
JOINED = "FROM orders o JOIN customers c ON c.id = o.customer_id"
MONTHLY = "SELECT strftime(sold_on, '%Y-%m') AS month, SUM(revenue) AS revenue FROM sales"
PAID = "CASE WHEN status = 'paid' THEN amount END"
OPEN = "FROM orders WHERE status = 'open'"
ALL_CUSTOMERS = "FROM customers c LEFT JOIN orders o ON o.customer_id = c.id"
ORDERS = [
    (1, "2024-03-04", "paid", 900),
    (2, "2024-03-09", "paid", 100),
    (3, "2024-04-04", "paid", 150),
    (2, "2025-03-04", "paid", 200),
    (3, "2025-04-04", "void", 70),
    (4, "2025-04-14", "paid", 50),
    (4, "2025-05-14", "open", 30),
]
QUERIES = {
    "regions": f"{GROUPED} ORDER BY 2 DESC",
    "top": f"{GROUPED} ORDER BY 2 DESC LIMIT 2",
    "bottom": f"{GROUPED} ORDER BY 2 LIMIT 2",
    "roomy": f"{GROUPED} ORDER BY 2 LIMIT 10",
    "unsorted": f"{GROUPED} ORDER BY 1 DESC LIMIT 2",
    "skipped": f"{GROUPED} ORDER BY 2 DESC LIMIT 2 OFFSET 1",
    "sifted": f"{GROUPED} HAVING SUM(revenue) < 1000 ORDER BY 2 DESC",
    "filtered": "SELECT region, SUM(revenue) AS total FROM sales WHERE region <> 'Nordland' GROUP BY 1",
    "both": f"{BOTH} ORDER BY 2 DESC",
    "both cut": f"{BOTH} ORDER BY 2 LIMIT 2",
    "tie cut": "SELECT region, SUM(visits) AS visits FROM sales GROUP BY 1 ORDER BY 2 LIMIT 1",
    "means": "SELECT region, AVG(revenue) AS avg_revenue FROM sales GROUP BY 1",
    "counts": "SELECT city, COUNT(*) AS n FROM people GROUP BY 1",
    "people": "SELECT name, city FROM people",
    "stores": "SELECT store_id, SUM(revenue) AS revenue FROM sales GROUP BY 1",
    "months": "SELECT strftime(sold_on, '%Y-%m') AS month, SUM(revenue) AS revenue FROM sales GROUP BY 1",
    "grid": "SELECT region, date_trunc('month', sold_on) AS month, SUM(revenue) AS revenue FROM sales GROUP BY 1, 2",
    "rates": "SELECT region, 100.0 * SUM(visits) / SUM(revenue) AS visit_rate FROM sales GROUP BY 1",
    "all": "SELECT SUM(revenue) AS revenue FROM sales",
    "march": "SELECT SUM(revenue) AS revenue FROM sales WHERE sold_on >= '2024-03-01' AND sold_on < '2024-04-01'",
    "wide": "SELECT * FROM (VALUES ('Cake', 300, 50, -250), ('Tea', 100, 150, 50)) "
    "t(item, sales_2023, sales_2024, change)",
    "中文": "SELECT 地区, SUM(收入) AS 收入, SUM(访问量) AS 访问量 FROM 销售 GROUP BY 1",
    "joined": f"SELECT city, SUM(amount) AS revenue {JOINED} GROUP BY 1",
    "order counts": f"SELECT city, COUNT(*) AS n {JOINED} GROUP BY 1",
    "miscalled count": f"SELECT city, COUNT(*) AS customers {JOINED} GROUP BY 1",
    "buyers": f"SELECT city, COUNT(DISTINCT customer_id) AS n {JOINED} GROUP BY 1",
    "order values": f"SELECT city, SUM(amount) AS order_value, AVG(amount) AS avg_order_value {JOINED} GROUP BY 1",
    "unnamed mean": f"WITH t AS (SELECT city, AVG(amount) AS total {JOINED} GROUP BY 1) SELECT city, total FROM t",
    "maxima": f"SELECT city, MAX(amount) AS amount {JOINED} GROUP BY 1",
    "quotient": f"SELECT city, SUM(amount) / COUNT(*) AS revenue_per_order {JOINED} GROUP BY 1",
    "part": f"SELECT city, SUM(CASE WHEN status = 'paid' THEN amount END) AS paid_revenue {JOINED} GROUP BY 1",
    "sale counts": "SELECT region, COUNT(*) AS n FROM sales WHERE region = 'Nordland' GROUP BY 1",
    "gaps": "SELECT strftime(placed_on, '%Y-%m') AS month, SUM(amount) AS revenue FROM orders GROUP BY 1",
    "one city": f"SELECT SUM(amount) AS revenue {JOINED} WHERE city = 'Bergen'",
    "paid": f"SELECT city, SUM(amount) AS revenue {JOINED} WHERE status = 'paid' GROUP BY 1",
    "unpaid": f"SELECT city, SUM(amount) AS revenue {JOINED} AND status <> 'paid' GROUP BY 1",
    "large": "SELECT SUM(amount) AS revenue FROM orders WHERE amount > 100",
    "best two": "SELECT SUM(amount) AS revenue FROM (SELECT amount FROM orders ORDER BY 1 DESC LIMIT 2)",
    "late months": f"{MONTHLY} WHERE sold_on >= '2024-02-01' GROUP BY 1",
    "one year": f"{MONTHLY} WHERE year(sold_on) = 2024 GROUP BY 1",
    "united": "SELECT 'Oslo' city, SUM(amount) revenue FROM orders UNION SELECT 'Bergen', MAX(amount) FROM orders",
    "cities": "SELECT DISTINCT city FROM people",
    "scaled maxima": f"SELECT city, MAX(amount) * 1.0 AS amount, MAX(amount) / 2 AS revenue {JOINED} GROUP BY 1",
    "scaled sums": f"SELECT city, 1.0 * SUM(amount) AS amount {JOINED} GROUP BY 1",
    "scaled means": f"SELECT city, ROUND(AVG(amount) * 1.0, 1) AS amount {JOINED} GROUP BY 1",
    "doubled": f"SELECT city, SUM(amount) * 2 AS amount, AVG(amount) * 2 AS revenue {JOINED} GROUP BY 1",
    "from cents": f"SELECT city, SUM(amount) / 100.0 AS revenue {JOINED} GROUP BY 1",
    "sum by count": f"SELECT city, SUM(amount) * 1.0 / NULLIF(COUNT(*), 0) AS amount {JOINED} GROUP BY 1",
    "sum by buyers": f"SELECT city, SUM(amount) / COUNT(DISTINCT c.id) AS revenue {JOINED} GROUP BY 1",
    "mean of sums": f"SELECT AVG(total) AS revenue FROM (SELECT city, SUM(amount) AS total {JOINED} GROUP BY 1)",
    "running": "SELECT strftime(sold_on, '%Y-%m') AS month, SUM(SUM(revenue)) OVER (ORDER BY MIN(sold_on)) AS revenue "
    "FROM sales GROUP BY 1",
    "window share": "SELECT region, SUM(revenue) AS revenue, 100 * SUM(revenue) / SUM(SUM(revenue)) OVER () AS share "
    "FROM sales GROUP BY 1",
    "subquery total": f"SELECT city, (SELECT SUM(amount) FROM orders) AS revenue {JOINED} GROUP BY 1",
    "joined total": "SELECT DISTINCT city, revenue FROM customers, (SELECT SUM(amount) AS revenue FROM orders) t",
    "starred maximum": "SELECT * FROM (SELECT MAX(revenue) AS revenue FROM (SELECT amount AS revenue FROM orders))",
    "scaled part": f"SELECT SUM({PAID}) * 1.0 AS amount, SUM({PAID}) / 100 AS revenue FROM orders",
    "named scaled part": f"SELECT SUM({PAID}) / 100 AS paid_revenue FROM orders",
    "part within": f"WITH t AS (SELECT {PAID} AS amount FROM orders) SELECT SUM(amount) AS revenue FROM t",
    "part by product": "SELECT SUM(visits * (region = 'Sudland')::INT) AS visits FROM sales",
    "part by null": "SELECT status, COUNT(NULLIF(amount > 100, false)) AS orders FROM orders GROUP BY 1",
    "paid rate": f"SELECT city, 100.0 * COUNT({PAID}) / COUNT(*) AS paid_rate {JOINED} GROUP BY 1",
    "filter aside": f"SELECT SUM(amount) AS amount, (SELECT COUNT(*) {OPEN}) AS orders FROM orders",
    "period aside": "SELECT SUM(amount) AS amount, (SELECT COUNT(*) FROM orders WHERE year(placed_on) = 2024) AS n "
    "FROM orders",
    "filter of one side": "SELECT * FROM (SELECT SUM(amount) AS revenue FROM orders) a, "
    f"(SELECT COUNT(*) AS n {OPEN}) b",
    "filter within": f"WITH t AS (SELECT status {OPEN}) SELECT COUNT(*) AS n FROM t",
    "filter before join": f"WITH o AS (SELECT customer_id, amount {OPEN}) SELECT city, SUM(amount) AS revenue "
    "FROM o JOIN customers c ON c.id = o.customer_id GROUP BY 1",
    "outer filter": f"SELECT city, COUNT(DISTINCT c.id) AS customers, COUNT(o.status) AS orders {ALL_CUSTOMERS} "
    "AND o.status = 'open' GROUP BY 1",
    "outer filter of all": f"SELECT city, COUNT(o.status) AS orders {ALL_CUSTOMERS} AND o.status = 'open' GROUP BY 1",
    "outer rows": f"SELECT city, COUNT(*) AS orders {ALL_CUSTOMERS} GROUP BY 1",
    "typed running": {"metrics": ["running(SUM(sales.revenue))"], "by": ["month"]},
    "typed share": {"metrics": ["share(SUM(sales.revenue))"], "by": ["sales.region"]},
    "typed narrowed": {"metrics": ["SUM(sales.revenue)"], "where": ["sales.region = 'Sudland'"], "period": "2024"},
    "typed": TYPED,
    "typed top": TYPED | {"order": ["-SUM(sales.revenue)"], "limit": 2},
}  # fmt: skip

# For each result: what is true of it, and then what is false or cannot be told from it.
SENTENCES = {
    "regions": (
        """Nordland had 1,200.
        Nordland had about 1.2 thousand in revenue.
        Nordland had 1,200 and Sudland had 600.
        Nordland and Sudland had 1,200 and 600 respectively.
        Revenue was 1,200 in Nordland, 600 in Sudland and 200 in Ostland.
        With 1,200, Nordland is the top region.
        Nordland had 600 more than Sudland.
        Nordland had 1,200, which is 600 more than Sudland.
        Nordland (1,200) is ahead of Sudland (600) by 600.
        Nordland leads Sudland by 600.
        Sudland is 50% lower than Nordland.
        Nordland's revenue is 100% higher than Sudland's.
        Nordland had twice as much as Sudland.
        Sudland had three times the revenue of Ostland.
        Sudland had half of Nordland's revenue.
        Nordland accounts for 60% of the total.
        Nordland makes up most of the revenue.
        Nordland had 1,200 (60%).
        Nordland had 1,200 out of 2,000.
        Nordland and Sudland together had 1,800, or 90% of revenue.
        Total revenue was 2,000 across three regions.
        The gap between Nordland and Ostland is 1,000.
        Revenue ranges from 200 in Ostland to 1,200 in Nordland.
        Nordland has the highest revenue, followed by Sudland and Ostland.
        Nordland leads with 1,200, followed by Sudland (600) and Ostland (200).
        The top two regions are Nordland and Sudland.
        Nordland is the best-performing region.
        Sudland is second.
        Sudland is the second lowest.
        Ostland is the lowest, at 200.
        The highest was 1,200.
        Nordland had 1,200, compared with 600 for Sudland.
        Nordland had more revenue than Sudland and Ostland.
        Nordland的收入最高，为1,200，占总收入的60%。
        Nordland比Sudland多600。
        Sudland比Nordland低50%。
        Nordland是Sudland的两倍。
        Sudland排名第二。""",
        """Nordland had 600.
        Nordland had -1,200.
        Nordland had 1,200 visits.
        Nordland had 1,200 in March.
        Nordland had 1,200 in 2019.
        Nordland averaged 1,200.
        Nordland had 1,200 a month.
        Nordland had over 1,200.
        Nordland lost 1,200.
        Nordland and Sudland each accounted for 90% of revenue.
        Nordland's profit was 1,200.
        Nordland的利润最高。
        Westland had 1,200.
        Westland had a total of 2,000.
        Revenue was 1,200.
        Nordland had 600 and Sudland had 1,200.
        Nordland and Sudland had 1,200.
        Nordland and Sudland had 600 and 1,200 respectively.
        Revenue was 600 in Nordland and 1,200 in Sudland.
        Sudland had 600 more than Nordland.
        Nordland had 1,200 more than Sudland.
        Nordland had 600 less than Sudland.
        Nordland (600) is ahead of Sudland (1,200).
        Nordland is 50% higher than Sudland.
        Nordland is 60% higher than Sudland.
        Sudland is 100% lower than Nordland.
        Sudland had twice as much as Nordland.
        Nordland had twice as much as Ostland.
        Nordland accounts for 30% of the total.
        Sudland makes up most of the revenue.
        Nordland grew 60%.
        Nordland had 1,200 out of 1,800.
        Total revenue was 2,000 across four regions.
        Sudland has the highest revenue.
        Nordland has the highest revenue, followed by Ostland.
        Nordland has the highest revenue, followed by Ostland and Sudland.
        The top two regions are Nordland and Ostland.
        The top three regions are Nordland and Sudland.
        Nordland is the most common.
        Nordland is the most profitable.
        Nordland has the highest margin.
        Nordland is the fastest.
        Nordland is not the highest.
        Nordland had the largest increase.
        Ostland is second.
        Westland is the highest, at 1,200.
        The lowest was 1,200.
        Sudland is ahead of Nordland.
        Sudland outshone Nordland.
        Sudland dominates.
        Sudland had less than Nordland and Ostland combined.
        Nordland had 1,200, while Sudland dominated.
        Sudland had more revenue than Ostland and Nordland.
        Nordland had 1,200 because of its weather.
        We should invest in Nordland, which had 1,200.
        Nordland had {r7.1.total}.
        Business is booming.
        Sudland的收入最高。
        Sudland比Nordland多600。
        Nordland比Sudland高50%。
        Nordland比Sudland高两倍。
        Sudland是Nordland的两倍。
        Nordland不是最高的。
        Ostland排名第二。""",
    ),
    "top": (
        """Nordland is the highest.
        Sudland is second.
        Nordland had 600 more than Sudland.
        Nordland and Sudland together had 1,800.""",
        """Sudland is the lowest.
        Nordland had 67% of the total.
        Total revenue was 1,800.
        There are two regions.""",
    ),
    "bottom": ("Ostland is the lowest.", "Sudland is the highest.\nSudland leads with 600.\nThe highest was 600."),
    "roomy": ("Nordland is the highest.\nNordland had 60% of the total.", "Ostland is the highest."),
    "unsorted": ("Sudland is ahead of Ostland.", "Sudland is the highest.\nOstland is the lowest."),
    "skipped": ("Sudland had 600.", "Sudland is the highest."),
    "sifted": ("Sudland had 600.", "Sudland is the highest.\nSudland had 75% of the total."),
    "filtered": ("Sudland had 600.", "Sudland is the highest.\nSudland had 75% of it.\nTotal revenue was 800."),
    "both": (
        """Nordland has the highest revenue, but Sudland has the most visits.
        Sudland had 90 visits and 600 in revenue.
        Nordland leads with 1,200.
        Sudland had 60 more visits than Nordland.
        Nordland and Ostland have the fewest visits.
        Ostland is tied for the fewest visits.""",
        """Nordland has the most visits.
        Nordland is the highest.
        Sudland had 600 visits.
        Sudland had 90 in revenue.
        Ostland has the fewest visits.
        Nordland is second in visits.
        Sudland is tied for the most visits.
        Nordland had more visits than Ostland.
        Nordland had more revenue and visits than Sudland.
        Nordland had the most revenue per visit.
        Nordland had more visits than revenue.""",
    ),
    "both cut": ("Ostland has the lowest revenue.", "Ostland has the fewest visits.\nOstland is the lowest."),
    "tie cut": ("{r1.1.region} is tied for the fewest visits.", "{r1.1.region} has the fewest visits."),
    "means": (
        "Nordland has the highest average revenue, at 400.",
        "Nordland had 60% of the total.\nNordland and Sudland together had 600.\nNordland's total revenue was 400.",
    ),
    "counts": (
        "Oslo is the most common city, with 2 people.\nSt. Ives is the least common.\nOslo最常见。",
        "St. Ives is the most common.\nSt. Ives最常见。",
    ),
    "people": (
        "Ana and Bo live in Oslo.\nAna lives in Oslo, and Cy in St. Ives.\nThere are 3 people.",
        "Cy lives in Oslo.\nAna and Cy live in Oslo.\nAna and Dee live in Oslo.\nThere are 4 people.",
    ),
    "stores": ("Store 7 had 1,200.\nStore 9 is the lowest.", "Store 8 had 1,200.\nStore 5 had 1,200."),
    "months": (
        """Revenue rose by 190 (32.8%) from January to February.
        Revenue rose from 580 in January to 770 in February.
        Revenue fell 15.6% in March.
        Revenue fell from 770 to 650 in March.
        Revenue was 650 in March 2024, down 120 from February.
        Revenue grew 12% between January and March.
        Revenue grew from 580 to 650.
        Revenue peaked in February, at 770.
        Revenue was 2,000 in Q1 2024.
        Revenue averaged 667 a month.
        2月收入比1月增长32.8%。
        收入从1月的580增长到2月的770。
        与2月相比，3月收入减少了120。
        3月收入环比下降15.6%。""",
        """Revenue fell by 190 from January to February.
        Revenue rose 24.7% from January to February.
        Revenue rose by 770 from January to February.
        Revenue rose from 770 in January to 580 in February.
        Revenue rose from 580 in March to 770 in February.
        Revenue rose by 120 from March to February.
        Revenue fell 18.5% in March.
        Revenue fell to 120 in March.
        Revenue fell 15.6% year over year in March.
        Revenue rose in March.
        Revenue rose steadily.
        Revenue doubled.
        Revenue has been rising since January.
        Revenue averaged 667 a day.
        Revenue was 667 each month.
        Revenue was 650 from January to March.
        Revenue changed by 650 in March.
        Revenue rose 12% month over month.
        Revenue peaked in March.
        Revenue was 650 in March 2023.
        Revenue was 650 in April.
        2月收入比1月下降32.8%。
        收入从1月的770增长到2月的580。
        3月收入同比下降15.6%。""",
    ),
    "grid": (
        """In February, Nordland had 500 and Sudland had 200.
        Nordland had 1,200 in total.
        Sudland tripled from January to March.
        Sudland rose steadily, while Ostland fell by 37.5%.
        Nordland fell 40% in March, while Sudland rose 50%.
        Nordland was the highest in January.
        Nordland peaked in February.
        Sudland's highest revenue was in March.
        Nordland had 65% of the revenue in February.
        February made up 42% of Nordland's revenue.""",
        """In January, Nordland had 500.
        Nordland had 500.
        Nordland rose 50% in March.
        Nordland's share rose 25% in February.
        Only Nordland rose in February.
        Revenue averaged 222 a month.
        Nordland was the highest in March.
        Nordland peaked in January.
        Nordland's highest revenue was in January.
        Nordland was the highest in every month.
        Revenue rose in every region.
        Nordland had 42% of the revenue in February.""",
    ),
    "rates": (
        """Sudland's visit rate is 15%.
        Sudland is 12.5 percentage points above Nordland.
        Sudland比Nordland高12.5个百分点。""",
        "Sudland is 12.5% above Nordland.\nNordland is 12.5 percentage points above Sudland.\nSudland had 46% of it.",
    ),
    "all": ("Revenue was 2,000.", "Revenue was 2,000 in March.\nVisits were 2,000.\nWestland had 2,000."),
    "march": ("Revenue was 650 in March 2024.\nMarch had 650.", "Revenue was 650 in April.\nRevenue was 650 in 2024."),
    "wide": (
        """Cake fell by 250 (83.3%), from 300 to 50.
        Tea rose 50% from 2023 to 2024.
        Cake had the largest fall.
        Cake was the highest in 2023.""",
        "Cake rose by 250.\nCake had 300 in 2024.\nTea had the largest fall.\nCake was the highest in 2024.",
    ),
    "中文": (
        """北区收入最高，其次是南区。
        南区的访问量最多，为90。
        北区和南区的收入分别为1,200和600。
        北区收入高于南区。
        东区收入最低，仅占10%。""",
        """北区访问量最多。
        北区的访问量为1,200。
        北区和南区的收入分别为600和1,200。
        北区收入低于南区。
        西区收入最高，为1,200。""",
    ),
    "joined": (
        "Oslo has the most revenue.\nBergen generated 520.\nRevenue averaged 500 across the cities.",
        """Oslo has the most orders.
        Oslo has more customers than Bergen.
        Oslo had the highest number of orders.
        Oslo has the most records.
        Bergen had 520 orders.
        Bergen had 520 a month.
        Bergen had 520 each.
        Oslo had €900 in revenue.
        The average amount was 500.""",
    ),
    "order counts": (
        "Bergen has the most orders, with 4.\nBergen has the highest number of orders.",
        """Bergen has the highest order value.
        Bergen has the largest orders.
        Bergen has 4 customers.
        Bergen earned the most.
        Bergen generated 4.""",
    ),
    "miscalled count": ("Bergen has the highest count.", "Bergen has 4 customers."),
    "buyers": ("Bergen has 2 customers.", "Bergen has 2 orders."),
    "order values": (
        "Bergen's total order value was 520.\nBergen's average order value was 130.",
        """Oslo has the most orders.
        Bergen's total order value was 130.
        Bergen's average order value was 520.
        Oslo averaged 900, and Bergen 520.
        With 80, Tromso has the lowest average.""",
    ),
    "unnamed mean": (
        "Bergen's average amount was 130.",
        "Bergen generated 130.\nBergen's total was 130.\nBergen's average monthly amount was 130.",
    ),
    "maxima": ("", "Bergen's total amount was 200.\nBergen's average amount was 200.\nBergen had 200."),
    "quotient": ("Bergen's revenue per order was 130.", "Bergen's revenue was 130.\nBergen had 130."),
    "part": ("Bergen's paid revenue was 450.", "Bergen's revenue was 450.\nBergen had 450."),
    "sale counts": (
        "The number of sales in Nordland was 3.",
        "Nordland's revenue was 3.\nThe number of sales was 3.",
    ),
    "gaps": (
        "Revenue was 1,000 in March 2024 and 120 in April 2025.\nRevenue was 30 in May 2025.",
        """Revenue was 1,000 in March 2024 and 120 in April.
        Revenue was 1,000 in March 2024 and 30 in May.
        Revenue was 120 in April.
        The average monthly revenue was 300.
        The average monthly revenue was 575 in 2024.""",
    ),
    "one city": (
        "Revenue in Bergen was 520.",
        "Revenue was 520.\nRevenue in Bergen was 520, and total revenue was 520.",
    ),
    "paid": ("Paid revenue in Bergen was 450.", "Revenue in Bergen was 450.\nOslo had twice as much as Bergen."),
    "unpaid": ("", "Paid revenue in Bergen was 70.\nBergen had 70."),
    "large": ("", "Revenue was 1,250."),
    "best two": ("", "Revenue was 1,100."),
    "late months": (
        "Revenue was 650 in March 2024.",
        "Revenue was 1,420 in 2024.\nTotal revenue was 1,420.\nMarch was the lowest.",
    ),
    "one year": ("In 2024, revenue peaked in February.", "Revenue peaked in February."),
    "united": ("", "Bergen had revenue of 900."),
    "cities": ("There are 2 cities.", "There are 2 people."),
    "scaled maxima": ("", "Bergen's amount was 200.\nBergen's revenue was 100."),
    "scaled sums": ("Bergen's amount was 520.", "Bergen's average amount was 520."),
    "scaled means": ("Bergen's average amount was 130.", "Bergen's amount was 130."),
    "doubled": ("", "Bergen's amount was 1,040.\nBergen's revenue was 260."),
    "from cents": ("Bergen's revenue was 5.2.", "Bergen's amount was 5.2."),
    "sum by count": ("Bergen's average amount was 130.", "Bergen's amount was 130."),
    "sum by buyers": ("", "Bergen's revenue was 260.\nBergen's average amount was 260."),
    "mean of sums": ("", "Revenue was 500."),
    "running": ("", "Revenue in March 2024 was 2,000.\nRevenue peaked in March."),
    "window share": ("Nordland had 60% of the revenue.", "Sudland had 60% of the revenue."),
    "subquery total": ("", "Bergen's revenue was 1,500."),
    "joined total": ("", "Bergen's revenue was 1,500."),
    "starred maximum": ("", "Revenue was 900."),
    "scaled part": ("", "The amount was 1,400.\nRevenue was 14."),
    "named scaled part": ("Paid revenue was 14.", "Revenue was 14."),
    "part within": ("", "Revenue was 1,400."),
    "part by product": ("", "There were 90 visits."),
    "part by null": ("", "There were 3 paid orders."),
    "paid rate": ("Bergen's paid rate was 75%.", "Oslo's paid rate was 75%."),
    "filter aside": ("", "The open amount was 1,500."),
    "period aside": ("", "The amount in 2024 was 1,500."),
    "filter of one side": ("", "Open revenue was 1,500."),
    "filter within": ("The open count was 1.", "The count was 1."),
    "filter before join": ("Open revenue in Tromso was 30.", "Revenue in Tromso was 30."),
    "outer filter": ("", "Bergen had 2 open customers."),
    "outer filter of all": ("Tromso had 1 open order.", "Tromso had 1 order."),
    "outer rows": ("", "Narvik had 1 order."),
    "typed running": ("", "Revenue in March 2024 was 2,000."),
    "typed share": ("Nordland's share of revenue was 60%.", "Sudland's share of revenue was 60%."),
    "typed narrowed": ("Sudland had 600 in 2024.", "Sudland had 600.\nRevenue was 600 in 2024."),
    "typed": ("Nordland had 60% of the revenue.\nOstland is the lowest.", "Sudland is the lowest."),
    "typed top": ("Nordland is the highest.", "Sudland is the lowest.\nNordland had 67% of the revenue."),
}
CASES = [
    (query, sentence.strip(), is_true)
    for query, both in SENTENCES.items()
    for is_true, lines in zip((True, False), both, strict=True)
    for sentence in lines.splitlines()
]


@pytest.fixture(scope="module")
def shop():
    rows = [
        (pd.Timestamp(2024, month, 1), region, store, revenue, VISITS[region])
        for store, (region, months) in enumerate(REVENUE.items(), 7)
        for month, revenue in enumerate(months, 1)
    ]
    orders = pd.DataFrame(ORDERS, columns=["customer_id", "placed_on", "status", "amount"])
    frames = {
        "sales": pd.DataFrame(rows, columns=["sold_on", "region", "store_id", "revenue", "visits"]),
        "people": pd.DataFrame({"name": ["Ana", "Bo", "Cy"], "city": ["Oslo", "Oslo", "St. Ives"]}),
        "customers": pd.DataFrame({"id": range(1, 6), "city": ["Oslo", "Bergen", "Bergen", "Tromso", "Narvik"]}),
        "orders": orders.assign(placed_on=pd.to_datetime(orders.placed_on)),
        "销售": pd.DataFrame({"地区": ["北区", "南区", "东区"], "收入": [1200, 600, 200], "访问量": [30, 90, 20]}),
    }
    with sqlagent.connect(frames) as sa:
        yield sa


@pytest.fixture
def evidence_of(shop):
    def gather(*names, change=lambda outcome: outcome):
        evidence = Evidence(team_of(shop).database.catalog, "rows", 30)
        for query in map(QUERIES.get, names):
            answer = shop.run(query) if isinstance(query, str) else shop.query(**query)
            evidence.add(change(outcome_of(answer)))
        assert len(evidence.results) == len(names)
        return evidence

    return gather


def kept(prose, evidence):
    return [claim.text for claim in borne_out(prose, GOAL, evidence)[0]]


@pytest.mark.parametrize(("query", "sentence", "is_true"), CASES)
def test_a_sentence_is_kept_only_if_the_result_bears_it_out(evidence_of, query, sentence, is_true):
    claims, dropped = borne_out(sentence, GOAL, evidence_of(query))
    assert (len(claims), dropped) == ((1, 0) if is_true else (0, 1))


def test_a_pronoun_stands_for_the_row_before_and_falls_with_it(evidence_of):
    evidence = evidence_of("regions")
    assert len(kept("Sudland is second. It had 600. That is 30% of the total.", evidence)) == 3
    assert kept("Sudland is second. It had 1,200.", evidence) == ["Sudland is second."]
    assert kept("Ostland had 200. Nordland is second. It had 1,200.", evidence) == ["Ostland had 200."]


def test_a_number_is_of_the_measure_before_it_whichever_result_has_it(evidence_of):
    evidence = evidence_of("joined", "order counts")
    prose = "Bergen has the most orders, with 520. Bergen has the most orders, with 4."
    assert kept(prose, evidence) == ["Bergen has the most orders, with 4."]


def test_a_word_of_the_goal_names_no_measure(evidence_of):
    assert borne_out("Oslo's profit was 900.", "What is our profit by city?", evidence_of("joined")) == ([], 1)


def test_a_result_with_a_warning_bears_nothing_out(evidence_of):
    warning = Finding("fanout", "warning", "The join repeats rows.")
    evidence = evidence_of("regions", change=lambda outcome: replace(outcome, findings=(warning,)))
    assert kept("Nordland had 1,200. Nordland is the highest.", evidence) == []


def test_a_truncated_result_tells_only_of_its_own_end(evidence_of):
    evidence = evidence_of("regions", change=lambda each: replace(each, result=replace(each.result, truncated=True)))
    prose = "Nordland is the highest. Ostland is the lowest. Nordland had 60% of the total."
    assert kept(prose, evidence) == ["Nordland is the highest."]


def test_each_sentence_leads_to_its_own_result(evidence_of):
    evidence = evidence_of("all", "regions")
    claims, _ = borne_out("Revenue was 2,000. Sudland had 600. Sudland had 2,000.", "", evidence)
    assert [claim.outcome for claim in claims] == [each.outcome for each in evidence.results]


@pytest.mark.parametrize(
    ("advice", "is_kept"),
    [
        ("Recommendation: Increase the budget for Ostland, and do not spend more in Nordland.", True),
        ("**Recommendation:** Look into Ostland, because it has the lowest revenue, at 200.", True),
        ("## Recommendation\n- Look into Ostland. It had only 10% of the total.", True),
        ("建议：加大对Ostland的投入，其收入仅占10%。", True),
        ("Recommendation: Look into Sudland, because it has the lowest revenue.", False),
        ("Recommendation: Look into Ostland. It had only 5% of the total.", False),
        ("Recommendation: Cut prices in Ostland by 15%.", False),
        ("Recommendation: Cut prices in Ostland by 10%.", False),  # its share, by chance
        ("Recommendation: Look into Ostland, where revenue fell.", False),
    ],
)
def test_a_recommendation_is_checked_apart_and_as_a_whole(evidence_of, advice, is_kept):
    evidence, prose = evidence_of("regions"), f"Nordland had 1,200.\n{advice}"
    claims, dropped = recommended(prose, "", evidence)
    assert (bool(claims), bool(dropped)) == (is_kept, not is_kept)
    assert kept(prose, evidence) == ["Nordland had 1,200."]
