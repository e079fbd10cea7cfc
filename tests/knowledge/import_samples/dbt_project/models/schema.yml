version: 2

sources:
  - name: app
    schema: main
    tables:
      - name: log
        identifier: ride_log
        description: What the docks report.

seeds:
  - name: stations
    description: One row for each dock.

models:
  - name: stg_rides
    description: A step on the way.
    config: {materialized: ephemeral}
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}
  - name: riders
    columns:
      - name: plan
        description: How the rider pays.
        tests:
          - accepted_values:
              values: [annual, casual]
  - name: fct_rides
    description: One row for each ride.
    config: {alias: rides, materialized: table}
    columns:
      - name: rider_id
        data_tests:
          - not_null
          - relationships:
              arguments: {to: "ref('riders')", field: id}
      - name: station_id
        constraints:
          - {type: foreign_key, to: "ref('stations')", to_columns: [id]}
      - name: fare_cents
        description: What was charged.
        config:
          meta: {unit: cents, synonyms: [price]}

semantic_models:
  - name: rides
    model: ref('fct_rides')
    defaults: {agg_time_dimension: started}
    entities:
      - {name: ride, type: primary, expr: id}
      - {name: rider, type: foreign, expr: rider_id}
    dimensions:
      - {name: started, type: time, type_params: {time_granularity: day}}
      - {name: state, type: categorical, expr: status}
      - {name: is_long, type: categorical, expr: minutes > 30 or minutes is null}
    measures:
      - {name: fares, agg: sum, expr: fare_cents}
      - {name: ride_count, agg: sum, expr: "1"}
      - {name: rider_count, agg: count_distinct, expr: rider_id}
      - {name: minutes, agg: average}
      - {name: long_count, agg: sum_boolean, expr: minutes > 30}
      - name: last_battery
        agg: sum
        expr: battery
        non_additive_dimension: {name: started, window_choice: max}
  - name: riders
    model: ref('riders')
    entities:
      - {name: rider, type: primary, expr: id}
    dimensions:
      - {name: plan, type: categorical}

metrics:
  - name: takings
    label: Fare income
    description: Fares of finished rides, in cents.
    type: simple
    type_params: {measure: fares}
    filter: "{{ Dimension('ride__state') }} = 'done'"
  - {name: trips, label: Trips, type: simple, type_params: {measure: ride_count}}
  - {name: active_riders, label: Active riders, type: simple, type_params: {measure: rider_count}}
  - {name: mean_minutes, label: Mean minutes, type: simple, type_params: {measure: minutes}}
  - {name: long_trips, label: Long trips, type: simple, type_params: {measure: long_count}}
  - name: long_takings
    label: Long takings
    type: simple
    type_params:
      measure: {name: fares, filter: "{{ Dimension('ride__is_long') }}", fill_nulls_with: 0}
    filter: "{{ Dimension('ride__state') }} = 'done'"
  - name: finish_rate
    label: Finish rate
    type: ratio
    type_params:
      numerator: {name: trips, filter: "{{ Dimension('ride__state') }} = 'done'"}
      denominator: trips
  - name: takings_after_costs
    label: Takings after costs
    type: derived
    type_params:
      expr: income - trips * 10
      metrics: [{name: takings, alias: income}, {name: trips}]
  - name: february_trips
    label: February trips
    type: simple
    type_params: {measure: ride_count}
    filter: "{{ TimeDimension('metric_time', 'month') }} = '2025-02-01'"
  - name: annual_trips
    label: Annual trips
    type: simple
    type_params: {measure: ride_count}
    filter: "{{ Dimension('rider__plan') }} = 'annual'"
  - {name: charge, label: Charge, type: simple, type_params: {measure: last_battery}}
  - {name: running_takings, label: Running takings, type: cumulative, type_params: {measure: fares}}
  - name: growth
    label: Growth
    type: derived
    type_params:
      expr: trips - earlier
      metrics: [{name: trips}, {name: trips, alias: earlier, offset_window: 1 month}]
