questions:
  - question: 2025年各门店营业额
    sql: >-
      SELECT "门店", SUM("实收金额") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' GROUP BY 1
  - question: 2024年国庆那七天（10月1日到7日）一共接了多少单？
    sql: >-
      SELECT COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "销售日期" BETWEEN '2024-10-01' AND '2024-10-07'
  - question: 不算茶点和礼盒，卖出杯数最多的三款饮品是哪些？从高到低排。
    sql: >-
      SELECT "商品名称" FROM "销售明细" WHERE "品类" NOT IN ('茶点', '茶叶礼盒') GROUP BY 1 ORDER BY SUM("数量") DESC LIMIT 3
  - question: 各个城市的客单价是多少？就是平均每单实际收了多少钱。
    sql: >-
      SELECT "城市", SUM("实收金额") / COUNT(DISTINCT "订单号") FROM "销售明细" GROUP BY 1
  - question: 老板想知道，2025年的收入里外卖占了百分之几？
    sql: >-
      SELECT 100.0 * SUM(CASE WHEN "渠道" = '外卖' THEN "实收金额" ELSE 0 END) / SUM("实收金额") FROM "销售明细" WHERE strftime('%Y',
      "销售日期") = '2025'
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(CASE WHEN "渠道" = '外卖' THEN "实收金额" ELSE 0 END) / SUM("实收金额") FROM "销售明细" WHERE strftime('%Y',
        "销售日期") = '2025'
      - >-
        SELECT 1.0 * SUM(CASE WHEN "渠道" = '外卖' THEN "实收金额" ELSE 0 END) / SUM("实收金额") FROM "销售明细" WHERE strftime('%Y',
        "销售日期") = '2025'
  - question: 果茶2024年每个季度赚了多少毛利？
    sql: >-
      SELECT strftime('%Y', "销售日期") || '-Q' || ((CAST(strftime('%m', "销售日期") AS INTEGER) + 2) / 3), SUM("实收金额"
      - "成本金额") FROM "销售明细" WHERE "品类" = '果茶' AND strftime('%Y', "销售日期") = '2024' GROUP BY 1
  - question: 下过10单以上（含10单）的会员有多少位？
    sql: >-
      SELECT COUNT(*) FROM (SELECT "会员号" FROM "销售明细" WHERE "会员号" IS NOT NULL GROUP BY 1 HAVING COUNT(DISTINCT
      "订单号") >= 10)
  - question: 成都有哪几家店？
    sql: >-
      SELECT DISTINCT "门店" FROM "销售明细" WHERE "城市" = '成都'
  - question: 跟2024年比，2025年哪家店的营业额增长率最高？
    sql: >-
      SELECT "门店" FROM "销售明细" GROUP BY 1 ORDER BY SUM(CASE WHEN strftime('%Y', "销售日期") = '2025' THEN "实收金额"
      END) / SUM(CASE WHEN strftime('%Y', "销售日期") = '2024' THEN "实收金额" END) DESC LIMIT 1
  - question: 想做一次老客召回：2024年来消费过、2025年一次都没再来的会员有多少人？
    sql: >-
      SELECT COUNT(*) FROM (SELECT "会员号" FROM "销售明细" WHERE "会员号" IS NOT NULL GROUP BY 1 HAVING SUM(strftime('%Y',
      "销售日期") = '2024') > 0 AND SUM(strftime('%Y', "销售日期") = '2025') = 0)
conversations:
  - - question: 2025年6月到8月，每个品类卖了多少钱？
      sql: >-
        SELECT "品类", SUM("实收金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2025-06-01' AND '2025-08-31' GROUP BY 1
    - question: 只看上海的
      sql: >-
        SELECT "品类", SUM("实收金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2025-06-01' AND '2025-08-31' AND "城市" =
        '上海' GROUP BY 1
    - question: 那上一年同期呢？
      sql: >-
        SELECT "品类", SUM("实收金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2024-06-01' AND '2024-08-31' AND "城市" =
        '上海' GROUP BY 1
    - question: 把外卖去掉再看看
      sql: >-
        SELECT "品类", SUM("实收金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2024-06-01' AND '2024-08-31' AND "城市" =
        '上海' AND "渠道" != '外卖' GROUP BY 1
  - - question: 湖滨店一共给顾客优惠了多少钱？
      sql: >-
        SELECT SUM("优惠金额") FROM "销售明细" WHERE "门店" = '湖滨店'
    - question: 其中给非会员的有多少？
      sql: >-
        SELECT SUM("优惠金额") FROM "销售明细" WHERE "门店" = '湖滨店' AND "会员号" IS NULL
    - question: 换个问题，所有门店加起来，用支付宝付款的订单每年有多少笔？
      sql: >-
        SELECT strftime('%Y', "销售日期"), COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "支付方式" = '支付宝' GROUP BY 1
requests:
  - text: 帮我搭个门店经营看板，营业额、单量、热销商品都放上去
    intent: dashboard
  - text: 2025年11月的生意比8月差了不少，分析一下是什么原因
    intent: report
  - text: 麻烦汇报一下静安店2025年5月卖了多少杯珍珠奶茶
    intent: query
  - text: 每家店一个月的房租是多少？
    intent: unanswerable
  - text: 杨枝甘露的单价帮我改成24块吧，谢谢
    intent: write_request
  - text: 晚上喝了茶睡不着怎么办？
    intent: off_topic
