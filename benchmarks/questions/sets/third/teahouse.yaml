questions:
  - question: 2024年全年一共卖了多少钱？
    sql: >-
      SELECT SUM("实收金额") FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2024'
  - question: 各门店2025年上半年单量
    sql: >-
      SELECT "门店", COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "销售日期" BETWEEN '2025-01-01' AND '2025-06-30' GROUP BY 1
  - question: 果茶里卖出杯数最多的是哪一款？
    sql: >-
      SELECT "商品名称" FROM "销售明细" WHERE "品类" = '果茶' GROUP BY 1 ORDER BY SUM("数量") DESC LIMIT 1
  - question: 下周要跟平台谈合作，帮我看下外卖平均每单实际收多少钱，按城市分开。
    sql: >-
      SELECT "城市", SUM("实收金额") / COUNT(DISTINCT "订单号") FROM "销售明细" WHERE "渠道" = '外卖' GROUP BY 1
  - question: 除了礼盒，各大类的毛利率分别是多少？
    sql: >-
      SELECT "品类", 100.0 * (SUM("实收金额") - SUM("成本金额")) / SUM("实收金额") FROM "销售明细" WHERE "品类" <> '茶叶礼盒' GROUP BY 1
    sql_alternatives:
      - >-
        SELECT "品类", 100.0 * (SUM("实收金额") - SUM("成本金额")) / SUM("实收金额") FROM "销售明细" WHERE "品类" <> '茶叶礼盒' GROUP BY 1
      - >-
        SELECT "品类", 1.0 * (SUM("实收金额") - SUM("成本金额")) / SUM("实收金额") FROM "销售明细" WHERE "品类" <> '茶叶礼盒' GROUP BY 1
  - question: 2025年下单超过5次的会员有几个？
    sql: >-
      SELECT COUNT(*) FROM (SELECT "会员号" FROM "销售明细" WHERE "会员号" IS NOT NULL AND strftime('%Y', "销售日期") = '2025' GROUP
      BY 1 HAVING COUNT(DISTINCT "订单号") > 5)
  - question: 2025年的订单里，非会员下的单占多大比例？
    sql: >-
      SELECT 100.0 * COUNT(DISTINCT CASE WHEN "会员号" IS NULL THEN "订单号" END) / COUNT(DISTINCT "订单号") FROM "销售明细" WHERE
      strftime('%Y', "销售日期") = '2025'
    sql_alternatives:
      - >-
        SELECT 100.0 * COUNT(DISTINCT CASE WHEN "会员号" IS NULL THEN "订单号" END) / COUNT(DISTINCT "订单号") FROM "销售明细"
        WHERE strftime('%Y', "销售日期") = '2025'
      - >-
        SELECT 1.0 * COUNT(DISTINCT CASE WHEN "会员号" IS NULL THEN "订单号" END) / COUNT(DISTINCT "订单号") FROM "销售明细" WHERE
        strftime('%Y', "销售日期") = '2025'
  - question: 上海的店2024年每个季度让利了多少钱？两家合在一起算。
    sql: >-
      SELECT strftime('%Y', "销售日期") || '-Q' || ((CAST(strftime('%m', "销售日期") AS INTEGER) + 2) / 3), SUM("优惠金额") FROM
      "销售明细" WHERE "城市" = '上海' AND strftime('%Y', "销售日期") = '2024' GROUP BY 1
  - question: 哪些店2025年的营业额比2024年涨了一成以上？
    sql: >-
      SELECT "门店" FROM "销售明细" GROUP BY 1 HAVING SUM(CASE WHEN strftime('%Y', "销售日期") = '2025' THEN "实收金额" END) > 1.1 *
      SUM(CASE WHEN strftime('%Y', "销售日期") = '2024' THEN "实收金额" END)
  - question: 既点了奶茶又点了茶点的订单有多少笔？
    sql: >-
      SELECT COUNT(*) FROM (SELECT "订单号" FROM "销售明细" GROUP BY 1 HAVING SUM("品类" = '奶茶') > 0 AND SUM("品类" = '茶点') > 0)
  - question: 平江路店最近一次卖出明前龙井是哪天？
    sql: >-
      SELECT MAX("销售日期") FROM "销售明细" WHERE "门店" = '平江路店' AND "商品名称" = '明前龙井'
  - question: 2025年10月1日到7日这几天，总共接了多少单，收了多少钱？
    sql: >-
      SELECT COUNT(DISTINCT "订单号"), SUM("实收金额") FROM "销售明细" WHERE "销售日期" BETWEEN '2025-10-01' AND '2025-10-07'
conversations:
  - - question: 2025年销售额最高的五款商品是什么？
      sql: >-
        SELECT "商品名称" FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' GROUP BY 1 ORDER BY SUM("实收金额") DESC LIMIT 5
    - question: 果茶不算
      sql: >-
        SELECT "商品名称" FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' AND "品类" <> '果茶' GROUP BY 1 ORDER BY
        SUM("实收金额") DESC LIMIT 5
    - question: 只看成都呢？
      sql: >-
        SELECT "商品名称" FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' AND "品类" <> '果茶' AND "城市" = '成都' GROUP BY 1
        ORDER BY SUM("实收金额") DESC LIMIT 5
    - question: 还是看所有城市吧，改成按毛利额排
      sql: >-
        SELECT "商品名称" FROM "销售明细" WHERE strftime('%Y', "销售日期") = '2025' AND "品类" <> '果茶' GROUP BY 1 ORDER BY
        SUM("实收金额" - "成本金额") DESC LIMIT 5
  - - question: 湖滨店2025年6到8月每个月的营业额
      sql: >-
        SELECT strftime('%Y-%m', "销售日期"), SUM("实收金额") FROM "销售明细" WHERE "门店" = '湖滨店' AND "销售日期" BETWEEN '2025-06-01'
        AND '2025-08-31' GROUP BY 1
    - question: 前一年同期呢？
      sql: >-
        SELECT strftime('%Y-%m', "销售日期"), SUM("实收金额") FROM "销售明细" WHERE "门店" = '湖滨店' AND "销售日期" BETWEEN '2024-06-01'
        AND '2024-08-31' GROUP BY 1
    - question: 不按月了，按下单渠道拆一下
      sql: >-
        SELECT "渠道", SUM("实收金额") FROM "销售明细" WHERE "门店" = '湖滨店' AND "销售日期" BETWEEN '2024-06-01' AND '2024-08-31' GROUP
        BY 1
requests:
  - text: 给区域经理做个经营看板，营业额、单量、各店排名都放上去
    intent: dashboard
  - text: 2025年11月的生意为什么比10月差？帮我分析一下原因
    intent: report
  - text: 麻烦把珍珠奶茶的单价统一调成16块
    intent: write_request
  - text: 外卖骑手平均多久能送到？
    intent: unanswerable
  - text: 那个再对比一下
    intent: clarify
  - text: 帮我写一首关于秋天的诗
    intent: off_topic
