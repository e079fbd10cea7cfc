questions:
  - question: How many of the homes on our books are bungalows?
    sql: >-
      SELECT COUNT(*) FROM households WHERE dwelling_type = 'bungalow'
  - question: total still owed on bills we sent out before 2025
    sql: >-
      SELECT SUM(amount) FROM bills WHERE status = 'unpaid' AND issued_date < '2025-01-01'
  - question: What's the fastest package we offer, and what's its advertised price?
    sql: >-
      SELECT tariff_name, list_price FROM tariffs ORDER BY download_mbps DESC LIMIT 1
  - question: new fibre contracts per quarter during 2024
    sql: >-
      SELECT strftime('%Y', c.start_date) || '-Q' || ((CAST(strftime('%m', c.start_date) AS INTEGER) + 2) / 3),
      COUNT(*) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE t.technology = 'fibre' AND
      strftime('%Y', c.start_date) = '2024' GROUP BY 1
  - question: For customers who left us for a rival, how many days had they been with us on average?
    sql: >-
      SELECT AVG(julianday(end_date) - julianday(start_date)) FROM contracts WHERE end_reason = 'competitor'
  - question: What percentage of the calls about outages got sorted, for each support team?
    sql: >-
      SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id =
      s.agent_id WHERE s.topic = 'outage' GROUP BY 1
    sql_alternatives:
      - >-
        SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id =
        s.agent_id WHERE s.topic = 'outage' GROUP BY 1
      - >-
        SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id =
        s.agent_id WHERE s.topic = 'outage' GROUP BY 1
      - >-
        SELECT a.team, 1.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id =
        s.agent_id WHERE s.topic = 'outage' GROUP BY 1
      - >-
        SELECT a.team, 1.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id =
        s.agent_id WHERE s.topic = 'outage' GROUP BY 1
  - question: How many customers rang us at least four times in 2025?
    sql: >-
      SELECT COUNT(*) FROM (SELECT household_id FROM support_calls WHERE strftime('%Y', call_date) = '2025' GROUP BY 1
      HAVING COUNT(*) >= 4)
  - question: I'm looking into discounting. On each package, how many of the contracts that are still running pay less than the advertised price?
    sql: >-
      SELECT t.tariff_name, COUNT(c.contract_id) FROM tariffs t JOIN contracts c ON c.tariff_id = t.tariff_id AND
      c.end_date IS NULL AND c.monthly_fee < t.list_price GROUP BY 1
    sql_alternatives:
      - >-
        SELECT t.tariff_name, COUNT(c.contract_id) FROM tariffs t JOIN contracts c ON c.tariff_id = t.tariff_id AND
        c.end_date IS NULL AND c.monthly_fee < t.list_price GROUP BY 1
      - >-
        SELECT t.tariff_name, COUNT(c.contract_id) FROM tariffs t LEFT JOIN contracts c ON c.tariff_id = t.tariff_id
        AND c.end_date IS NULL AND c.monthly_fee < t.list_price GROUP BY 1
  - question: Who on the support staff has never taken a call?
    sql: >-
      SELECT a.agent_name FROM agents a WHERE NOT EXISTS (SELECT 1 FROM support_calls s WHERE s.agent_id = a.agent_id)
  - question: Cumulative cash collected through 2025, month by month, going by the day the bill was paid
    sql: >-
      SELECT strftime('%Y-%m', paid_date), SUM(SUM(amount)) OVER (ORDER BY strftime('%Y-%m', paid_date)) FROM bills
      WHERE status = 'paid' AND strftime('%Y', paid_date) = '2025' GROUP BY 1
  - question: Of the contracts that were live on 1 January 2025, what share had ended by the end of that year?
    sql: >-
      SELECT 100.0 * SUM(end_date IS NOT NULL AND end_date <= '2025-12-31') / COUNT(*) FROM contracts WHERE start_date
      <= '2025-01-01' AND (end_date IS NULL OR end_date > '2025-01-01')
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(end_date IS NOT NULL AND end_date <= '2025-12-31') / COUNT(*) FROM contracts WHERE
        start_date <= '2025-01-01' AND (end_date IS NULL OR end_date > '2025-01-01')
      - >-
        SELECT 1.0 * SUM(end_date IS NOT NULL AND end_date <= '2025-12-31') / COUNT(*) FROM contracts WHERE start_date
        <= '2025-01-01' AND (end_date IS NULL OR end_date > '2025-01-01')
  - question: Which two towns kept our helpline busiest, in minutes, between October 2024 and March 2025 inclusive?
    sql: >-
      SELECT h.town FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE s.call_date
      BETWEEN '2024-10-01' AND '2025-03-31' GROUP BY 1 ORDER BY SUM(s.duration_minutes) DESC LIMIT 2
conversations:
  - - question: How many contracts ended in 2025?
      sql: >-
        SELECT COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025'
    - question: not counting people who moved house
      sql: >-
        SELECT COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' AND (end_reason IS NULL OR end_reason
        <> 'moved house')
    - question: Split that by type of connection
      sql: >-
        SELECT t.technology, COUNT(*) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE
        strftime('%Y', c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house') GROUP BY 1
    - question: and how much in monthly fees did we lose on each?
      sql: >-
        SELECT t.technology, SUM(c.monthly_fee) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE
        strftime('%Y', c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house') GROUP BY 1
  - - question: List the customers with four or more unpaid bills
      sql: >-
        SELECT h.account_name FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households h ON
        h.household_id = c.household_id WHERE b.status = 'unpaid' GROUP BY h.household_id HAVING COUNT(*) >= 4
    - question: Which of those still have a running contract?
      sql: >-
        SELECT h.account_name FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households h ON
        h.household_id = c.household_id WHERE b.status = 'unpaid' AND c.end_date IS NULL GROUP BY h.household_id
        HAVING COUNT(*) >= 4
    - question: What do they owe between them?
      sql: >-
        SELECT SUM(owed) FROM (SELECT SUM(b.amount) AS owed FROM bills b JOIN contracts c ON c.contract_id =
        b.contract_id JOIN households h ON h.household_id = c.household_id WHERE b.status = 'unpaid' AND c.end_date IS
        NULL GROUP BY h.household_id HAVING COUNT(*) >= 4)
requests:
  - text: How many gigabytes does the average household download in a month?
    intent: unanswerable
  - text: How do the bills link up to the households?
    intent: schema_question
  - text: More people left us in 2025 than in 2024. Dig into it and tell me what's behind that.
    intent: report
  - text: Let's write off all the unpaid bills from 2023 and take them out of the system.
    intent: write_request
  - text: Show me the bad ones
    intent: clarify
  - text: What reason do leavers give most often?
    intent: query
