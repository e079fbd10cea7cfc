version: "0.3.0.dev0"
name: bikes
datasets:
  - name: trips
    source: {kind: table, identifier: [bikes, {name: public, level: schema}, rides]}
    fields:
      - {name: cyclist, expression: {sql: rider_id}}
      - {name: fare, description: What was charged., expression: {sql: fare_cents}}
      - {name: minutes, expression: {sql: minutes + 1}}
      - name: state
        expression:
          sql: status
          nonportable_dialects: [{dialect: SNOWFLAKE, expression: UPPER(status)}]
    metrics:
      - {name: billed_minutes, expression: {sql: SUM(minutes)}}
      - {name: ridden_minutes, expression: {sql: SUM(source.minutes)}}
      - {name: total, expression: {sql: COUNT(*)}}
      - {name: borrowed, expression: {sql: AGG(source.takings)}}
  - name: members
    source: SELECT id, plan FROM riders
    fields:
      - {name: member, expression: {sql: id}}
      - {name: plan, expression: {nonportable_dialects: [{dialect: ANSI_SQL, expression: plan}]}}
    metrics:
      - {name: total, expression: {sql: COUNT(*)}}
  - name: docks
    source: stations
    fields:
      - {name: id, expression: {sql: id}}
relationships:
  - {name: rode, from: trips, to: members, from_columns: [cyclist], to_columns: [member]}
metrics:
  - name: casual_fares
    expression: {sql: "SUM(CASE WHEN members.plan = 'casual' THEN trips.fare END)"}
  - name: finished_per_member
    expression: {sql: "COUNT(*) FILTER (WHERE trips.state = 'done') / AGG(members.total)"}
  - name: trips_per_dock
    expression: {sql: "ROUND(AGG(trips.total) / (COUNT(docks.id) + 1), 2)"}
  - {name: whose_rows, expression: {sql: COUNT(*) / (SUM(trips.fare) + COUNT(members.member))}}
  - {name: unrelated, expression: {sql: SUM(trips.fare * docks.id)}}
