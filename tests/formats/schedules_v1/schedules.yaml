version: 1
timezone: Europe/Oslo
failures: json://127.0.0.1:${HOOK_PORT}/admin
schedules:
  weekly sales:
    user: north
    dashboard: sales.yaml
    filters: {date: 2024, land: [NO, SE]}
    format: xlsx
    when: 0 7 * * MON
    to:
      - mailto://127.0.0.1:${SMTP_PORT}?from=reports@example.test&to=north@example.test
      - json://127.0.0.1:${HOOK_PORT}/team
  why it moved:
    user: boss
    report: Why did takings change in February 2024?
    when: 30 8 1 * *
    timezone: UTC
    to: json://127.0.0.1:${HOOK_PORT}/team
  large sales:
    user: south
    workflow: large.yaml
    parameters: {least: 100}
    format: csv
    when: "*/15 * * * *"
    if: {metric: SUM(sales.amount), where: [sales.amount > 0], period: [2024-01-01, null], at_least: 500, repeat: true, empty_is_zero: true}
    to: json://127.0.0.1:${HOOK_PORT}/team
    failures: []
