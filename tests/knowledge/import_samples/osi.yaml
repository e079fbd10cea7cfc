version: 0.2.0.dev0
semantic_model:
  - name: bikes
    datasets:
      - name: trips
        source: bikes.public.rides
        ai_context: {synonyms: [journeys]}
        fields:
          - name: fare
            description: What was charged.
            expression: {dialects: [{dialect: ANSI_SQL, expression: fare_cents}]}
          - name: net
            expression: {dialects: [{dialect: ANSI_SQL, expression: fare_cents - 50}]}
      - {name: members, source: bikes.public.riders}
      - {name: recent, source: SELECT * FROM rides WHERE id > 2}
    relationships:
      - {name: rode, from: trips, to: members, from_columns: [rider_id], to_columns: [id]}
    metrics:
      - name: mean_net
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(trips.net) / COUNT(*)}]}
      - name: fare_per_member
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(trips.fare) / COUNT(members.id)}]}
      - name: recent_fares
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(recent.fare_cents)}]}
      - name: cubed
        expression: {dialects: [{dialect: MDX, expression: "[Measures].[Fare]"}]}
