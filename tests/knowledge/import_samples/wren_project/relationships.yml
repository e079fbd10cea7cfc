relationships:
  - {name: rode, models: [trips, members], join_type: MANY_TO_ONE, condition: trips.rider_id = members.id}
