name: bikes
custom_instructions: A season runs from April to October.
tables:
  - name: trips
    description: One row for each ride.
    base_table: {database: BIKES, schema: PUBLIC, table: RIDES}
    dimensions:
      - {name: state, expr: STATUS, data_type: TEXT, synonyms: [outcome], description: How it ended.}
      - {name: cyclist, expr: RIDER_ID, data_type: NUMBER}
    facts:
      - {name: net_cents, expr: FARE_CENTS - 50, data_type: NUMBER}
      - {name: minutes, expr: MINUTES + 1, data_type: NUMBER}
    measures:
      - {name: fare_euros, expr: FARE_CENTS / 100, data_type: NUMBER, default_aggregation: sum}
    metrics:
      - {name: double_net, expr: SUM(net_cents * 2)}
      - {name: trip_count, expr: COUNT(*)}
      - {name: finished_fares, expr: "SUM(IFF(trips.state = 'done', fare_cents, 0))"}
      - {name: billed_minutes, expr: SUM(trips.minutes)}
      - {name: unclear_minutes, expr: SUM(minutes)}
      - {name: running, expr: SUM(fare_cents) OVER (ORDER BY started)}
      - {name: casual_trips, expr: "COUNT(IFF(members.plan = 'casual', 1, NULL))"}
      - {name: trips_ridden, expr: COUNT(*), using_relationships: [rode]}
      - name: charge
        expr: SUM(battery)
        non_additive_dimensions: [{table: trips, dimension: started}]
    filters:
      - {name: finished, expr: state = 'done'}
      - {name: by_casual_riders, expr: members.plan = 'casual'}
  - name: members
    base_table: {database: BIKES, schema: PUBLIC, table: RIDERS}
    dimensions:
      - {name: member, expr: ID, data_type: NUMBER}
    metrics:
      - {name: member_count, expr: COUNT(*)}
      - {name: annual_members, expr: "COUNT(IFF(plan = 'annual', 1, NULL))", access_modifier: private_access}
metrics:
  - {name: net_per_trip, expr: trips.double_net / trips.trip_count / 2}
  - {name: trips_per_member, expr: trips.trip_count / members.member_count}
  - {name: trips_per_annual_member, expr: trips_per_member * members.member_count / members.annual_members}
  - {name: charge_per_trip, expr: trips.charge / trips.trip_count}
relationships:
  - name: rode
    left_table: trips
    right_table: members
    relationship_columns: [{left_column: cyclist, right_column: member}]
verified_queries:
  - question: What did finished trips net?
    sql: SELECT SUM(net_cents) FROM __trips WHERE state = 'done'
  - question: How many trips did member 2 make?
    sql: SELECT COUNT(*) FROM __trips AS t JOIN __members ON t.cyclist = __members.member WHERE __members.member = 2
