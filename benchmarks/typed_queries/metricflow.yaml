project_configuration:
  time_spines:
    - node_relation: {schema_name: main, alias: days}
      primary_column: {name: day, time_granularity: day}
---
semantic_model:
  name: orders
  node_relation: {schema_name: main, alias: orders}
  defaults: {agg_time_dimension: placed}
  entities: [{name: sale, type: primary, expr: id}, {name: customer, type: foreign, expr: customer_id}]
  dimensions: [{name: placed, type: time, type_params: {time_granularity: day}}, {name: channel, type: categorical}]
  measures:
    - {name: revenue, agg: sum, expr: total, create_metric: true}
    - {name: profit, agg: sum, expr: profit, create_metric: true}
    - {name: order_count, agg: sum, expr: "1", create_metric: true}
    - {name: buyers, agg: count_distinct, expr: customer_id, create_metric: true}
---
semantic_model:
  name: tickets
  node_relation: {schema_name: main, alias: tickets}
  defaults: {agg_time_dimension: opened}
  entities: [{name: ticket, type: primary, expr: id}, {name: customer, type: foreign, expr: customer_id}]
  dimensions: [{name: opened, type: time, type_params: {time_granularity: day}}]
  measures: [{name: ticket_count, agg: sum, expr: "1", create_metric: true}]
---
semantic_model:
  name: customers
  node_relation: {schema_name: main, alias: customers}
  entities: [{name: customer, type: primary, expr: id}]
  dimensions: [{name: country, type: categorical}]
---
metric:
  name: web_revenue
  type: simple
  type_params: {measure: {name: revenue}}
  filter: "{{ Dimension('sale__channel') }} = 'c1'"
---
metric:
  name: margin
  type: ratio
  type_params: {numerator: {name: profit}, denominator: {name: revenue}}
---
metric:
  name: tickets_per_order
  type: ratio
  type_params: {numerator: {name: ticket_count}, denominator: {name: order_count}}
---
metric:
  name: revenue_growth
  type: derived
  type_params:
    expr: 100.0 * (revenue - earlier) / earlier
    metrics: [{name: revenue}, {name: revenue, alias: earlier, offset_window: 1 month}]
