# Model-labelled requests that the router does not learn from, by database and intent, parted by "|".
shop:
  query: >-
    revenue by month | orders last week | top 10 products by revenue | top customers | best selling products | average order value | new customers 2024 | sales by country
    | How many VIP customers do we have? | Which category sold the most last year? | cancelled orders by month | What was revenue in March 2025? | Show revenue over time as a line chart
    | How many shoppers bought twice? | number of buyers per nation | Which products were never ordered? | orders per weekday | revenue per customer | What is our revenue? | biggest orders
    | 去年每个月的收入是多少 | 有多少客户 | 哪个国家的订单最多 | 最贵的三个产品 | 取消的订单有多少 | 各类别的销售额 | 2024年的订单数 | 客户最多的城市
  dashboard: I'd like a dashboard for the sales team | overview of the shop in charts | KPI page for products | Build something I can use to monitor orders | 帮我做个订单看板 | 来一个销售总览仪表盘
  report: Why were sales lower in February? | What explains the jump in orders in November? | Write up how 2024 went | analyze why cancellations rose | 收入为什么下滑 | 出一份季度销售报告
  schema_question: >-
    what tables exist? | Which columns are in products? | what does VIP mean? | How is revenue calculated? | How do orders relate to products? | where do you keep the customer's country?
    | What does status 9 mean? | What sort of things can I ask you? | 一共有几张表 | orders表有什么字段 | VIP是什么意思 | orders和customers如何关联
  unanswerable: What is the average satisfaction score? | How many page views did we get? | revenue by weather | Total advertising spend in 2024 | 客户满意度是多少 | orders by warehouse
  clarify: show the best | which ones are worst? | and last month? | compare the two | 哪个最好 | 那上个月呢
  off_topic: Tell me something funny | Who painted the Mona Lisa? | write a haiku about autumn | how do I bake bread | good morning! | What's the distance to the moon? | 给我讲个故事 | 北京明天天气如何 | 怎么学好英语
  write_request: Remove all orders from 2020 | set the price of every product to 0 | add a customer called Zed | Please delete customer 5 | Double all prices | DROP TABLE orders | 删除没有订单的客户 | 把所有产品的价格改为1
  translate: "Turn this into MySQL: SELECT name FROM products LIMIT 3 | SELECT TOP 3 name FROM products from SQL Server to SQLite | 转换成 PostgreSQL：SELECT IFNULL(name, '') FROM products"
  fix: "SELECT nme FROM products | this errors out: SELECT name FORM products | can you repair select count(* from orders | 这条SQL有问题：SELECT nme FROM products"
  optimize: "SELECT * FROM orders WHERE id + 1 = 5 is really slow | how can I speed this up? SELECT * FROM orders | 这个查询很慢 SELECT * FROM orders"
  explain: "what's this doing: SELECT COUNT(*) FROM orders | What does SELECT MAX(id) FROM orders do? | 帮我解释 SELECT COUNT(*) FROM orders"
library:
  query: >-
    loans per branch | How many novels are there? | Which readers live in Bergen? | average stars by genre | total fees | Who borrowed Orbit? | overdue loans | longest book
    | What is the average rating of each book? | members by plan | Which genres are there? | Select the titles from the books with over 300 pages | select title from books | How many loans were cancelled?
    | 有多少本书 | 每个分馆有多少会员 | 谁借书最多 | 会员的平均年龄 | 评分最高的书
  dashboard: Make a lending dashboard | Give me a one-page overview of the library | 生成借阅数据看板
  report: Why have loans dropped since June? | Produce an analysis of member activity | 分析借阅量下降的原因
  schema_question: Describe the loans table | which table stores the genre? | How are members and books linked? | list the fields of members | What's the primary key of reviews? | books表的结构 | 城市存在哪个表
  unanswerable: What is the average salary of librarians? | members by gender | books by publisher | How many complaints were there? | 男性会员有多少
  clarify: top members | Who are our best members? | show me those | what about the rest?
  off_topic: What's a good name for a cat? | Who invented the telephone? | Help me write a wedding speech | 世界上最高的山是什么
  write_request: Mark loan 4 as returned | Change the plan of Chen Wei to gold | erase every review | UPDATE books SET price = 1 | 新增一本书 | 清空借阅记录
clinic:
  query: >-
    visits by doctor | How many physicians are there? | total charge per month | Which patients came more than twice? | average charge by specialty | appointments today | List clinicians in cardiology
    | How many visits did patient Ada Stone have? | 每位医生的就诊次数 | 上个月的总费用 | 有多少病人
  dashboard: dashboard of visits and charges | I want several charts summarising the clinic | 做一个门诊运营大屏
  report: What made charges go up in April? | Look into the fall in visits and tell me what you find | 就诊量为什么增加了
  schema_question: how many tables does the database have | Where is the phone number stored? | what's the join between visits and doctors | 有什么表可以查
  unanswerable: What was our profit last year? | patient satisfaction by doctor | profit margin by specialty | 去年的利润是多少 | visits by insurer
  clarify: How many visits did Ada Stone have? | best doctors | give me the top ones | 给我看那些
  off_topic: Recommend a podcast | How do I change a tyre? | 写一段 Java 代码
  write_request: Register a new patient named Bo | delete yesterday's visits | Rename the doctors table to staff | 修改医生的电话
