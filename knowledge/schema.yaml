# What the names alone do not say. The format is described in docs/knowledge.md.
version: 1

tables:
  customers:
    synonyms: [buyers, clients, 客户, 顾客]
    columns:
      name: {label: customer, description: not unique}
      country: {synonyms: [国家]}
      segment: {synonyms: [customer type, 客户类型]}
      signed_up_at: {label: sign-up date, synonyms: [joined, registered, 注册]}

  categories:
    synonyms: [品类, 类别]
    columns:
      name: {label: category}

  products:
    synonyms: [产品, 商品]
    columns:
      name: {label: product}
      price_cents: {label: list price, description: current list price, unit: cents, synonyms: [价格]}

  channels:
    description: where an order was placed
    synonyms: [渠道]
    columns:
      name: {label: channel}

  orders:
    synonyms: [purchases, 订单]
    columns:
      ordered_at: {label: order date, synonyms: [下单时间]}
      status:
        synonyms: [状态]
        codes: {1: pending, 2: shipped, 3: delivered, 9: cancelled}
      coupon: {description: NULL if none was used, synonyms: [discount code, 优惠券]}
      total_cents: {label: order total, unit: cents}

  order_items:
    synonyms: [order lines, 订单明细]
    columns:
      quantity: {synonyms: [units, 销量]}
      unit_price_cents: {label: unit price, description: price paid, unit: cents}

  shipments:
    synonyms: [deliveries, 物流]
    columns:
      carrier: {synonyms: [courier, 承运商]}
      shipped_at: {label: shipping date}
      delivered_at: {label: delivery date, description: NULL while in transit}

  refunds:
    synonyms: [退款]
    columns:
      refunded_at: {label: refund date}
      reason: {synonyms: [原因]}
      amount_cents: {label: refund amount, unit: cents}

  reviews:
    synonyms: [评价]
    columns:
      reviewed_at: {label: review date}
      rating: {description: 1 to 5 stars, synonyms: [stars, 评分]}
