name: dear_trips
statement: SELECT * FROM trips WHERE fare > 400
