# Model-labelled. Each question lists the note and the example that are about it, or null where none is.
# The cut-offs were chosen on `shop` alone.

shop:
  tables:
    customers: name, email, country, segment, signed_up_at
    categories: name
    channels: name
    products: category_id, name, price
    orders: customer_id, channel_id, ordered_at, status, coupon, total
    order_items: order_id, product_id, quantity, unit_price
    shipments: order_id, carrier, shipped_at, delivered_at
    refunds: order_id, refunded_at, reason, amount
    reviews: product_id, reviewed_at, rating
  notes:
    outage: The payment provider was down from 3 to 5 March 2024, so orders placed on those days are missing.
    tax: All prices and totals include VAT. Divide by 1.2 for amounts before tax.
    staff: Accounts with an email at ourshop.example belong to employees, and should not count as buyers.
    carrier: The carrier Swift was renamed Nimbus in 2024. Treat both as one company when comparing couriers.
    stars: Ratings before 2023 were out of ten, and have to be halved to compare with later reviews.
    coupon: Coupon codes that start with WIN come from the win-back campaign for lapsed buyers.
    repeat: "**Repeat customer**: a customer with two or more orders that were not cancelled."
    delivery: "**Delivery time**: days from `shipments.shipped_at` to `shipments.delivered_at`."
    season: "**Holiday season**: November and December."
    zone: Timestamps are stored in UTC. For the hour of the day, convert to Berlin time.
    market: Marketplace orders carry a 15% commission, which must be taken off when computing profit by channel.
    lost: A parcel with no delivery date after 30 days is written off as lost.
    partial: One order may have several partial refunds, so count distinct orders for the share that was refunded.
    gift: Gift cards are in the products table, but are not merchandise and stay out of bestseller lists.
    churn: "**Churned**: no purchase in the last 180 days."
  examples:
    month: What was the revenue by month in 2024?
    top: Who are the top 10 customers by revenue?
    units: Which 5 products sold the most units?
    cancel: How many orders were cancelled each year?
    reason: What is the refunded amount by reason?
    never: Which customers have never placed an order?
    together: Which pairs of products are most often bought together?
    rating: What is the average rating of each category?
    signup: How many people signed up each week?
    late: Which carrier has the most late deliveries?
  questions:
    - ["Why are there so few orders in early March 2024?", outage, null]
    - ["What did we take last year without VAT?", tax, null]
    - ["How much sales tax did we collect?", tax, null]
    - ["How many buyers do we have, leaving out our own employees?", staff, null]
    - ["How many parcels did Nimbus carry?", carrier, null]
    - ["Which courier is most often late?", carrier, late]
    - ["Have review scores improved since 2022?", stars, null]
    - ["Did the win-back campaign bring in any orders?", coupon, null]
    - ["How many customers ordered more than once?", repeat, null]
    - ["How long does shipping take on average?", delivery, null]
    - ["How did we do around Christmas?", season, null]
    - ["At what hour of the day do people order most?", zone, null]
    - ["Which channel is the most profitable?", market, null]
    - ["How many packages went missing?", lost, null]
    - ["What share of orders got a refund?", partial, null]
    - ["What are our bestselling items?", gift, units]
    - ["How many customers have stopped buying?", churn, null]
    - ["Show monthly sales for 2025", null, month]
    - ["Who are our biggest spenders?", null, top]
    - ["Yearly number of cancellations", null, cancel]
    - ["Why do people ask for their money back?", null, reason]
    - ["List clients with no purchases at all", null, never]
    - ["What items end up in the same basket?", null, together]
    - ["Which category gets the best reviews?", null, rating]
    - ["Weekly registrations", null, signup]
    - ["How many customers are there in Spain?", null, null]
    - ["List the categories", null, null]
    - ["What is the most expensive product?", null, null]
    - ["How many orders are there?", null, null]
    - ["Which segment has the most customers?", null, null]
    - ["Show order 1042", null, null]
    - ["What are the names of the channels?", null, null]
    - ["How many products are in each category?", null, null]
    - ["What is the largest quantity on one order line?", null, null]
    - ["Which countries do we sell to?", null, null]

gym:
  tables:
    members: name, city, born_on
    branches: name, phone
    rooms: branch_id, name, area
    contracts: member_id, company_id, plan, fee, started_on, ended_on
    visits: member_id, branch_id, entered_at
    trainers: name, rating
    classes: trainer_id, room_id, kind, starts_at, minutes, places
    bookings: class_id, member_id, checked_in_at
    payments: contract_id, amount, status
    payroll: trainer_id, month, amount
    equipment: room_id, kind, bought_on, repair_cost
  notes:
    turnstile: The turnstile at the Harbour branch was broken in June 2025, so visits there are undercounted.
    freeze: A member may freeze a contract for up to three months. Frozen months are not billed.
    family: On a family plan only the main holder pays. The others have a fee of zero and would lower any mean fee.
    noshow: "**No-show**: a booking with no check-in within 15 minutes of the start of the class."
    freelance: Freelance trainers are paid per session through invoices, and are not in the payroll table.
    trial: Free trial passes last seven days. Those who hold one are not members yet.
    peak: "**Peak hours**: weekdays from 17:00 to 20:00."
    debit: A failed direct debit is retried twice, and each attempt has its own row in payments.
    pool: The swimming pool closed for good in January 2024, and its classes were removed from the timetable.
    minors: People under 18 need a guardian's consent, and their birth dates are rounded to the year.
    lockers: Locker deposits are refundable, and are not income.
    corporate: Employers get a 20% discount for their staff. These contracts have a company_id.
  examples:
    busy: Which branch has the most visits?
    leave: How many members cancelled their contract each month?
    full: Which classes are fully booked most often?
    trainer: What is the average rating of each trainer?
    debt: Which members have unpaid invoices?
    age: What is the age distribution of members?
    repair: How much did we spend on equipment repairs by branch?
    streak: Who has not visited in the last 60 days?
  questions:
    - ["Why did attendance at Harbour drop last June?", turnstile, null]
    - ["How many people have paused their membership?", freeze, null]
    - ["What is the average fee per member?", family, null]
    - ["How often do people book a class and not turn up?", noshow, null]
    - ["What do we pay our trainers in total?", freelance, null]
    - ["How many trials turn into memberships?", trial, null]
    - ["How crowded is it on weekday evenings?", peak, null]
    - ["How many payments bounced?", debit, null]
    - ["How many people came to swim in 2024?", pool, null]
    - ["How many teenagers train with us?", minors, null]
    - ["What did we earn from lockers?", lockers, null]
    - ["How many members joined through their employer?", corporate, null]
    - ["What is our busiest location?", null, busy]
    - ["Monthly cancellations", null, leave]
    - ["Which classes sell out?", null, full]
    - ["Who is the best rated coach?", null, trainer]
    - ["Who still owes us money?", null, debt]
    - ["How old are our members?", null, age]
    - ["Cost of fixing machines at each site", null, repair]
    - ["List members who have not come for two months", null, streak]
    - ["How many branches are there?", null, null]
    - ["List the trainers' names", null, null]
    - ["Which room is the largest?", null, null]
    - ["How many members live in Leeds?", null, null]
    - ["What is the longest class?", null, null]
    - ["Show the newest treadmill", null, null]
    - ["What is the phone number of the Central branch?", null, null]
    - ["How many yoga classes are there?", null, null]

freight:
  tables:
    trucks: make, bought_in, purchase_price, odometer, serviced_on
    trailers: kind, capacity
    drivers: name, employee_number, born_on, licence_expires_on
    depots: name, address
    clients: name, country, signed_up_on
    trips: truck_id, trailer_id, driver_id, depot_id, client_id, weight, due_at, arrived_at
    expenses: trip_id, kind, amount
    contracts: truck_id, monthly_rate
    claims: trip_id, amount
    incidents: driver_id, code
  notes:
    miles: Odometer readings of trucks bought in the UK are in miles. All others are in kilometres.
    empty: "**Deadhead**: a trip that is driven with no cargo on board."
    fuel: Fuel card purchases arrive up to ten days late, so the current month's diesel cost is always too low.
    rest: Drivers must rest for 45 minutes after 4.5 hours at the wheel. A breach is logged with code R1.
    customs: Time that is spent waiting at customs does not count towards a delay.
    reefer: Refrigerated trailers log their temperature every five minutes. Above 8 degrees the load is spoiled.
    lease: Leased vehicles have no purchase price. Their monthly rate is in the contracts table.
    tolls: Road tolls are passed on to the client, and are neither a cost nor income.
    depot: The Lyon depot merged into Grenoble in May 2023. Older rows still carry the old depot.
    claims: Damage claims under 200 euros are settled by the depot and never reach the claims table.
    weight: Weights are gross, and include 25 kg for each pallet.
    agency: Agency drivers share the employee number 9999.
  examples:
    ontime: What share of deliveries were on time each month?
    consumption: Which trucks use the most fuel per 100 km?
    lanes: What are the ten most frequent routes?
    service: Which vehicles are overdue for maintenance?
    client: What is the invoiced amount by client?
    accidents: How many accidents did each driver have?
    load: What is the average load factor by trailer type?
    licence: Whose driving licence expires within 90 days?
  questions:
    - ["Which truck has covered the greatest distance?", miles, null]
    - ["How often do we drive empty?", empty, null]
    - ["What have we spent on diesel this month?", fuel, null]
    - ["Which drivers skip their breaks?", rest, null]
    - ["What is the average delay on cross-border trips?", customs, null]
    - ["How many chilled loads got too warm?", reefer, null]
    - ["What did our vehicles cost to buy?", lease, null]
    - ["How much did we pay in tolls?", tolls, null]
    - ["How many trips started in Grenoble in 2023?", depot, null]
    - ["How often are goods damaged?", claims, null]
    - ["How many tonnes did we move net of pallets?", weight, null]
    - ["How many different temporary drivers worked for us?", agency, null]
    - ["Monthly punctuality", null, ontime]
    - ["Which lorries are the least fuel efficient?", null, consumption]
    - ["Which routes do we drive most?", null, lanes]
    - ["Which trucks need servicing?", null, service]
    - ["How much did we bill each customer?", null, client]
    - ["Which driver crashes most?", null, accidents]
    - ["How full are our trailers?", null, load]
    - ["Which licences need renewing soon?", null, licence]
    - ["How many trucks do we have?", null, null]
    - ["List the clients in Italy", null, null]
    - ["Who is the oldest driver?", null, null]
    - ["What makes of truck are there?", null, null]
    - ["Show trip 5531", null, null]
    - ["How many trailers are there?", null, null]
    - ["Which client signed up first?", null, null]
    - ["What is the address of the Milan depot?", null, null]
