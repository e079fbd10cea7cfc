version: 2

tables:
  rooms:
    columns:
      list_rate_cents: {description: "the advertised nightly price, not what was paid", unit: cents}
  guests:
    columns:
      loyalty_tier: empty if the guest is not in the loyalty scheme
  reservations:
    synonyms: [bookings]
    columns:
      agency_id: empty if the guest booked with us
      check_in: {label: arrival date}
      status:
        codes: {1: stayed, 2: cancelled, 3: no-show}
      total_cents: {description: "the room price for all nights, without extras", unit: cents}
  extra_charges:
    description: what guests put on the room bill
    columns:
      amount_cents: {description: negative for a refund, unit: cents}

metrics:
  - name: room revenue
    synonyms: [accommodation income]
    description: Cancellations and no-shows earn nothing.
    table: reservations
    sql: SUM(reservations.total_cents) / 100.0
    where: reservations.status = 1
    time: reservations.check_in
    unit: EUR
  - name: room nights
    synonyms: [nights sold]
    table: reservations
    sql: SUM(reservations.nights)
    where: reservations.status = 1
    time: reservations.check_in
  - name: cancellation rate
    description: Cancelled reservations out of all reservations. A no-show is not a cancellation.
    table: reservations
    sql: AVG(CASE WHEN reservations.status = 2 THEN 1.0 ELSE 0 END)
    time: reservations.check_in
    format: percent
    better: lower
  - name: extras revenue
    synonyms: [ancillary revenue]
    table: extra_charges
    sql: SUM(extra_charges.amount_cents) / 100.0
    time: extra_charges.charged_on
    unit: EUR
  - name: total revenue
    synonyms: [turnover]
    formula: "{room revenue} + {extras revenue}"
    unit: EUR

filters:
  - name: long stay
    table: reservations
    sql: reservations.nights >= 7 AND reservations.status = 1
  - name: direct booking
    table: reservations
    sql: reservations.agency_id IS NULL
  - name: VIP guest
    synonyms: [VIP]
    table: guests
    sql: guests.loyalty_tier IN ('gold', 'platinum')
