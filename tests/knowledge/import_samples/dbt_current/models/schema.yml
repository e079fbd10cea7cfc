# The metrics of ../../dbt_project, in the spec that puts semantics on a model and its columns.
models:
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}

  - name: riders
    semantic_model: true
    agg_time_dimension: joined
    columns:
      - {name: id, entity: {name: rider, type: primary}}
      - {name: plan, description: How the rider pays., dimension: categorical}
      - {name: joined, granularity: day, dimension: {type: time, description: The day of signing up.}}
    metrics:
      - {name: members, type: simple, agg: count, expr: id}

  - name: fct_rides
    config: {alias: rides}
    semantic_model: {enabled: true, name: journeys}
    agg_time_dimension: started
    columns:
      - {name: id, entity: {name: ride, type: primary}}
      - {name: rider_id, entity: {name: rider, type: foreign}}
      - {name: started, granularity: day, dimension: {type: time}}
      - {name: status, dimension: {name: state, type: categorical}}
    derived_semantics:
      dimensions:
        - {name: is_long, type: categorical, expr: minutes > 30 or minutes is null}
    metrics:
      - name: takings
        label: Fare income
        description: Fares of finished rides, in cents.
        type: simple
        agg: sum
        expr: fare_cents
        filter: "{{ Dimension('ride__state') }} = 'done'"
      - {name: trips, type: simple, agg: count, expr: 1}
      - {name: active_riders, type: simple, agg: count_distinct, expr: rider_id}
      - {name: mean_minutes, type: simple, agg: average, expr: minutes}
      - {name: long_trips, type: simple, agg: sum_boolean, expr: minutes > 30}
      - name: long_takings
        type: simple
        agg: sum
        expr: fare_cents
        fill_nulls_with: 0
        filter: ["{{ Dimension('ride__is_long') }}", "{{ Dimension('ride__state') }} = 'done'"]
      - name: february_trips
        type: simple
        agg: count
        expr: 1
        filter: "{{ TimeDimension('metric_time', 'month') }} = '2025-02-01'"
      - {name: annual_trips, type: simple, agg: count, expr: 1, filter: "{{ Dimension('rider__plan') }} = 'annual'"}
      - name: finish_rate
        type: ratio
        numerator: {name: trips, alias: finished, filter: "{{ Dimension('ride__state') }} = 'done'"}
        denominator: trips
      - {name: riders_so_far, type: cumulative, input_metric: active_riders, period_agg: last}
      - {name: opening_fares, type: cumulative, input_metric: takings}
      - {name: weekly_riders, type: cumulative, input_metric: active_riders, window: 7 days, period_agg: last}

  - name: repairs
    semantic_model: {enabled: true}
    agg_time_dimension: reported
    columns:
      - {name: id, entity: {name: repair, type: primary}}
      - {name: ride_id, entity: {name: ride, type: foreign}}
      - {name: reported, granularity: day, dimension: {type: time}}
    derived_semantics:
      dimensions:
        - {name: mended_on, type: time, granularity: day, expr: cast(mended as date)}
    metrics:
      - {name: repair_costs, type: simple, agg: sum, expr: cost_cents}
      - {name: repairs_done, type: simple, agg: count, expr: id, agg_time_dimension: mended_on}
      - name: casual_repair_costs
        type: simple
        agg: sum
        expr: cost_cents
        filter: "{{ Dimension('rider__plan', entity_path=['ride']) }} = 'casual'"

  - name: dock_counts
    semantic_model: {enabled: true}
    agg_time_dimension: counted
    columns:
      - {name: id, entity: {name: dock_count, type: primary}}
      - {name: station_id, entity: {name: station, type: foreign}}
      - {name: counted, granularity: day, dimension: {type: time}}
    metrics:
      - {name: docked, type: simple, agg: sum, expr: bikes, non_additive_dimension: {name: counted, window_agg: max}}
      - name: docked_by_station
        type: simple
        agg: sum
        expr: bikes
        non_additive_dimension: {name: counted, window_agg: max, group_by: [station]}

metrics:
  - name: takings_after_costs
    type: derived
    expr: income - trips * 10
    input_metrics: [{name: takings, alias: income}, {name: trips}]
  - {name: trips_per_member, type: ratio, numerator: trips, denominator: members}
  - name: annual_trips_per_member
    type: ratio
    numerator: trips
    denominator: members
    filter: "{{ Dimension('rider__plan') }} = 'annual'"
  - name: repair_costs_rise
    type: derived
    expr: repair_costs - earlier
    input_metrics: [{name: repair_costs}, {name: repair_costs, alias: earlier, offset_window: 12 months}]
  - name: growth
    type: derived
    expr: trips - earlier
    input_metrics: [{name: trips}, {name: trips, alias: earlier, offset_window: 1 month}]
