# The sample shop's refunds run from 2023 to 2025, so try: --set since=2025-10-01 -o refunds.html
version: 1
description: Refunds by channel, with the reasons in each channel that paid back more than a limit.

parameters:
  since: {type: date, description: the first day to count}
  limit: {type: number, default: 1000, description: in USD}

steps:
  channels:
    title: Refunds by channel
    sql: |
      SELECT c.name AS channel, SUM(r.amount_cents) / 100.0 AS refunded
      FROM refunds r
      JOIN orders o ON o.id = r.order_id
      JOIN channels c ON c.id = o.channel_id
      WHERE r.refunded_at >= :since
      GROUP BY c.name ORDER BY refunded DESC

  total:
    title: Refunded in all
    reduce: {sum: refunded}
    input: channels

  high:
    filter: {column: refunded, above: "{limit}"}
    input: channels

  reasons:
    input: high
    map:
      - title: "{row.channel}: reasons for refunds"
        sql: |
          SELECT COALESCE(r.reason, 'not given') AS reason, SUM(r.amount_cents) / 100.0 AS refunded
          FROM refunds r
          JOIN orders o ON o.id = r.order_id
          JOIN channels c ON c.id = o.channel_id
          WHERE c.name = :row.channel AND r.refunded_at >= :since
          GROUP BY r.reason ORDER BY refunded DESC
      - chart: bar

  report:
    report: Refunds since {since}
    input: [total, channels, reasons]
