# Model-labelled cases.
questions:
- question: 2024年全年营业额是多少？
  sql: SELECT SUM("实收金额") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2024'
- question: 2025年7月一共接了多少单
  sql: SELECT COUNT(DISTINCT "订单号") FROM "销售明细" WHERE strftime('%Y-%m', "销售日期") = '2025-07'
- question: 各城市收入
  sql: SELECT "城市", SUM("实收金额") FROM "销售明细" GROUP BY 1
- question: 卖出份数最多的三样东西是什么？从多到少排
  sql: SELECT "商品名称" FROM "销售明细" GROUP BY "商品名称" ORDER BY SUM("数量") DESC LIMIT 3
- question: 我们在成都有哪几家店？
  sql: SELECT DISTINCT "门店" FROM "销售明细" WHERE "城市" = '成都'
- question: How many cups of bubble tea (珍珠奶茶) did we sell in 2025?
  sql: SELECT SUM("数量") FROM "销售明细" WHERE "商品名称" = '珍珠奶茶' AND strftime('%Y', "销售日期") = '2025'
- question: 看一下2025年下半年每个月的流水
  sql: SELECT strftime('%Y-%m', "销售日期"), SUM("实收金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2025-07-01' AND '2025-12-31' GROUP BY 1
- question: 下周要开店长会，帮我算算2025年每家店平均一单收多少钱
  sql: SELECT "门店", SUM("实收金额") / COUNT(DISTINCT "订单号") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' GROUP BY 1
- question: 2024年第四季度有多少位会员来消费过？
  sql: SELECT COUNT(DISTINCT "会员号") FROM "销售明细" WHERE "销售日期" BETWEEN '2024-10-01' AND '2024-12-31'
- question: 不算外卖，上海两家店2024年各卖了多少钱？
  sql: SELECT "门店", SUM("实收金额") FROM "销售明细" WHERE "城市" = '上海' AND "渠道" <> '外卖' AND strftime('%Y', "销售日期") = '2024' GROUP BY 1
- question: What share of our revenue comes from delivery orders?
  sql: SELECT 100.0 * SUM(CASE WHEN "渠道" = '外卖' THEN "实收金额" ELSE 0 END) / SUM("实收金额") FROM "销售明细"
  sql_alternatives:
  - SELECT 100.0 * SUM(CASE WHEN "渠道" = '外卖' THEN "实收金额" ELSE 0 END) / SUM("实收金额") FROM "销售明细"
  - SELECT 1.0 * SUM(CASE WHEN "渠道" = '外卖' THEN "实收金额" ELSE 0 END) / SUM("实收金额") FROM "销售明细"
- question: 各品类的毛利率
  sql: SELECT "品类", 100.0 * SUM("实收金额" - "成本金额") / SUM("实收金额") FROM "销售明细" GROUP BY 1
  sql_alternatives:
  - SELECT "品类", 100.0 * SUM("实收金额" - "成本金额") / SUM("实收金额") FROM "销售明细" GROUP BY 1
  - SELECT "品类", 1.0 * SUM("实收金额" - "成本金额") / SUM("实收金额") FROM "销售明细" GROUP BY 1
- question: 整单实付超过200块的订单有几笔？
  sql: SELECT COUNT(*) FROM (SELECT "订单号" FROM "销售明细" GROUP BY 1 HAVING SUM("实收金额") > 200)
- question: 哪些商品2025年在平江路店一份都没卖出去过？
  sql: SELECT DISTINCT "商品名称" FROM "销售明细" WHERE "商品名称" NOT IN (SELECT "商品名称" FROM "销售明细" WHERE "门店" = '平江路店' AND strftime('%Y', "销售日期") = '2025')
- question: 2025年国庆（10月1日到7日）收了多少钱，又优惠出去多少？
  sql: SELECT SUM("实收金额"), SUM("优惠金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2025-10-01' AND '2025-10-07'
- question: 下单超过10次的会员有多少人？
  sql: SELECT COUNT(*) FROM (SELECT "会员号" FROM "销售明细" WHERE "会员号" IS NOT NULL GROUP BY 1 HAVING COUNT(DISTINCT "订单号") > 10)
- question: 哪些店的总营业额高于各店的平均水平？
  sql: SELECT "门店" FROM "销售明细" GROUP BY 1 HAVING SUM("实收金额") > (SELECT SUM("实收金额") / COUNT(DISTINCT "门店") FROM "销售明细")
- question: 各城市2025年销售额同比增长了百分之几？
  sql: SELECT "城市", 100.0 * (SUM(CASE WHEN strftime('%Y', "销售日期") = '2025' THEN "实收金额" END) / SUM(CASE WHEN strftime('%Y', "销售日期") = '2024' THEN "实收金额" END) - 1) FROM "销售明细" GROUP BY 1
  sql_alternatives:
  - SELECT "城市", 100.0 * (SUM(CASE WHEN strftime('%Y', "销售日期") = '2025' THEN "实收金额" END) / SUM(CASE WHEN strftime('%Y', "销售日期") = '2024' THEN "实收金额" END) - 1) FROM "销售明细" GROUP BY 1
  - SELECT "城市", 1.0 * (SUM(CASE WHEN strftime('%Y', "销售日期") = '2025' THEN "实收金额" END) / SUM(CASE WHEN strftime('%Y', "销售日期") = '2024' THEN "实收金额" END) - 1) FROM "销售明细" GROUP BY 1
- question: 每家店销售额最高的单品分别是哪个？
  sql: SELECT "门店", "商品名称" FROM (SELECT "门店", "商品名称", RANK() OVER (PARTITION BY "门店" ORDER BY SUM("实收金额") DESC) AS place FROM "销售明细" GROUP BY 1, 2) WHERE place = 1
- question: 2024年果茶的销售额，按月逐月累计给我看看
  sql: SELECT strftime('%Y-%m', "销售日期"), SUM(SUM("实收金额")) OVER (ORDER BY strftime('%Y-%m', "销售日期")) FROM "销售明细" WHERE "品类" = '果茶' AND strftime('%Y', "销售日期") = '2024' GROUP BY 1
conversations:
- - question: 2025年各门店的营业额
    sql: SELECT "门店", SUM("实收金额") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' GROUP BY 1
  - question: 只看奶茶这个品类
    sql: SELECT "门店", SUM("实收金额") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' AND "品类" = '奶茶' GROUP BY 1
  - question: 前三名是哪几家？
    sql: SELECT "门店" FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' AND "品类" = '奶茶' GROUP BY "门店" ORDER BY SUM("实收金额") DESC LIMIT 3
  - question: 那2023年呢
    sql: SELECT "门店" FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2023' AND "品类" = '奶茶' GROUP BY "门店" ORDER BY SUM("实收金额") DESC LIMIT 3
- - question: 杭州2024年有多少笔订单？
    sql: SELECT COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "城市" = '杭州' AND strftime('%Y', "销售日期") = '2024'
  - question: 按渠道拆开
    sql: SELECT "渠道", COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "城市" = '杭州' AND strftime('%Y', "销售日期") = '2024' GROUP BY 1
  - question: 把非会员的去掉
    sql: SELECT "渠道", COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "城市" = '杭州' AND strftime('%Y', "销售日期") = '2024' AND "会员号" IS NOT NULL GROUP BY 1
  - question: 不限杭州了，所有城市一起算
    sql: SELECT "渠道", COUNT(DISTINCT "订单号") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2024' AND "会员号" IS NOT NULL GROUP BY 1
- - question: 杨枝甘露每年卖多少杯？
    sql: SELECT strftime('%Y', "销售日期"), SUM("数量") FROM "销售明细" WHERE "商品名称" = '杨枝甘露' GROUP BY 1
  - question: 换成毛利看看
    sql: SELECT strftime('%Y', "销售日期"), SUM("实收金额" - "成本金额") FROM "销售明细" WHERE "商品名称" = '杨枝甘露' GROUP BY 1
  - question: 换个问题，用支付宝付的钱总共有多少？
    sql: SELECT SUM("实收金额") FROM "销售明细" WHERE "支付方式" = '支付宝'
requests:
- text: 给我报一下静安店2025年5月的营业额
  intent: query
- text: Which shop sold the most gift boxes?
  intent: query
- text: 做一个门店经营看板，营业额、订单量、热销商品都放上去
  intent: dashboard
- text: 2025年11月的收入为什么比10月少？帮我分析下原因
  intent: report
- text: 这张表里都有哪些字段？
  intent: schema_question
- text: 那个怎么样了
  intent: clarify
- text: 各门店的顾客好评率是多少？
  intent: unanswerable
- text: 帮我写一首关于秋天的诗
  intent: off_topic
- text: 麻烦把珍珠奶茶的单价改成16块
  intent: write_request
- text: 订单DD000321录重了，帮忙删掉吧
  intent: write_request
