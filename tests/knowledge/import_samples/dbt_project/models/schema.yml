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
  - name: riders
    model: ref('riders')
    defaults: {agg_time_dimension: joined}
    entities:
      - {name: rider, type: primary, expr: id}
    dimensions:
      - {name: plan, type: categorical}
      - {name: joined, type: time, description: The day of signing up., type_params: {time_granularity: day}}
    measures:
      - {name: members, agg: count, expr: id, create_metric: true}
  - name: repairs
    model: ref('repairs')
    defaults: {agg_time_dimension: reported}
    entities:
      - {name: repair, type: primary, expr: id}
      - {name: ride, type: foreign, expr: ride_id}
    dimensions:
      - {name: reported, type: time, type_params: {time_granularity: day}}
      - {name: mended_on, type: time, expr: cast(mended as date), type_params: {time_granularity: day}}
    measures:
      - {name: repair_costs, agg: sum, expr: cost_cents, create_metric: true}
      - {name: repairs_done, agg: count, expr: id, agg_time_dimension: mended_on, create_metric: true}
  - name: dock_counts
    model: ref('dock_counts')
    defaults: {agg_time_dimension: counted}
    entities:
      - {name: dock_count, type: primary, expr: id}
      - {name: station, type: foreign, expr: station_id}
    dimensions:
      - {name: counted, type: time, type_params: {time_granularity: day}}
    measures:
      - name: docked
        agg: sum
        expr: bikes
        create_metric: true
        non_additive_dimension: {name: counted, window_choice: max}
      - name: docked_by_station
        agg: sum
        expr: bikes
        create_metric: true
        non_additive_dimension: {name: counted, window_choice: max, window_groupings: [station]}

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
      numerator: {name: trips, alias: finished, filter: "{{ Dimension('ride__state') }} = 'done'"}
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
  - name: casual_repair_costs
    label: Casual repair costs
    type: simple
    type_params: {measure: repair_costs}
    filter: "{{ Dimension('rider__plan', entity_path=['ride']) }} = 'casual'"
  - name: trips_per_member
    label: Trips per member
    type: ratio
    type_params: {numerator: trips, denominator: members}
  - name: annual_trips_per_member
    label: Annual trips per member
    type: ratio
    type_params: {numerator: trips, denominator: members}
    filter: "{{ Dimension('rider__plan') }} = 'annual'"
  - name: repair_costs_rise
    label: Repair costs rise
    type: derived
    type_params:
      expr: repair_costs - earlier
      metrics: [{name: repair_costs}, {name: repair_costs, alias: earlier, offset_window: 1 year}]
  - name: riders_so_far
    label: Riders so far
    type: cumulative
    type_params:
      measure: rider_count
      cumulative_type_params: {period_agg: last}
  - {name: opening_fares, label: Opening fares, type: cumulative, type_params: {measure: fares}}
  - name: weekly_riders
    label: Weekly riders
    type: cumulative
    type_params:
      measure: rider_count
      cumulative_type_params: {window: 7 days, period_agg: last}
  - name: growth
    label: Growth
    type: derived
    type_params:
      expr: trips - earlier
      metrics: [{name: trips}, {name: trips, alias: earlier, offset_window: 1 month}]
