questions:
  - question: How many different households rang the helpline in the second half of 2024?
    sql: >-
      SELECT COUNT(DISTINCT household_id) FROM support_calls WHERE call_date BETWEEN '2024-07-01' AND '2024-12-31'
  - question: new contracts per quarter, 2025
    sql: >-
      SELECT strftime('%Y', start_date) || '-Q' || ((CAST(strftime('%m', start_date) AS INTEGER) + 2) / 3),
      COUNT(*) FROM contracts WHERE strftime('%Y', start_date) = '2025' GROUP BY 1
  - question: Which of our packages has nobody ever signed up for?
    sql: >-
      SELECT tariff_name FROM tariffs WHERE tariff_id NOT IN (SELECT tariff_id FROM contracts)
  - question: I'm chasing arrears this week. How much are we still owed on unpaid bills in each town?
    sql: >-
      SELECT h.town, SUM(b.amount) FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households
      h ON h.household_id = c.household_id WHERE b.status = 'unpaid' GROUP BY h.town
  - question: On average, how many days did people take to pay the bills we sent out in 2024?
    sql: >-
      SELECT AVG(julianday(paid_date) - julianday(issued_date)) FROM bills WHERE paid_date IS NOT NULL AND
      strftime('%Y', issued_date) = '2024'
  - question: What percentage of its calls does each support team manage to sort out?
    sql: >-
      SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id
      = s.agent_id GROUP BY a.team
    sql_alternatives:
      - >-
        SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id
        = s.agent_id GROUP BY a.team
      - >-
        SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id
        = s.agent_id GROUP BY a.team
      - >-
        SELECT a.team, 1.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id
        = s.agent_id GROUP BY a.team
      - >-
        SELECT a.team, 1.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id
        = s.agent_id GROUP BY a.team
  - question: How many households have called about an outage three times or more?
    sql: >-
      SELECT COUNT(*) FROM (SELECT household_id FROM support_calls WHERE topic = 'outage' GROUP BY household_id
      HAVING COUNT(*) >= 3)
  - question: List the packages faster than 100 meg with their advertised price, cheapest first.
    sql: >-
      SELECT tariff_name, list_price FROM tariffs WHERE download_mbps > 100 ORDER BY list_price
  - question: How many fibre contracts are still running, and what do their monthly fees add up to?
    sql: >-
      SELECT COUNT(*), SUM(c.monthly_fee) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE
      t.technology = 'fibre' AND c.end_date IS NULL
  - question: How many customers phoned support 30 days or less before their contract ended?
    sql: >-
      SELECT COUNT(*) FROM contracts c WHERE c.end_date IS NOT NULL AND EXISTS (SELECT 1 FROM support_calls
      s WHERE s.household_id = c.household_id AND julianday(c.end_date) - julianday(s.call_date) BETWEEN 0
      AND 30)
conversations:
  - - question: How many calls did each agent take in 2025?
      sql: >-
        SELECT a.agent_name, COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id WHERE strftime('%Y',
        s.call_date) = '2025' GROUP BY a.agent_id
      sql_alternatives:
        - >-
          SELECT a.agent_name, COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id WHERE
          strftime('%Y', s.call_date) = '2025' GROUP BY a.agent_id
        - >-
          SELECT a.agent_name, COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id = s.agent_id
          WHERE strftime('%Y', s.call_date) = '2025' GROUP BY a.agent_id
        - >-
          SELECT a.agent_name, COUNT(s.call_id) FROM agents a LEFT JOIN support_calls s ON s.agent_id = a.agent_id
          AND strftime('%Y', s.call_date) = '2025' GROUP BY a.agent_id
    - question: only the ones about slow speeds
      sql: >-
        SELECT a.agent_name, COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id WHERE strftime('%Y',
        s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.agent_id
      sql_alternatives:
        - >-
          SELECT a.agent_name, COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id WHERE
          strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.agent_id
        - >-
          SELECT a.agent_name, COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id = s.agent_id
          WHERE strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.agent_id
        - >-
          SELECT a.agent_name, COUNT(s.call_id) FROM agents a LEFT JOIN support_calls s ON s.agent_id = a.agent_id
          AND strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.agent_id
    - question: roll that up by team instead
      sql: >-
        SELECT a.team, COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id WHERE strftime('%Y',
        s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.team
      sql_alternatives:
        - >-
          SELECT a.team, COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id WHERE strftime('%Y',
          s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.team
        - >-
          SELECT a.team, COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id = s.agent_id WHERE
          strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.team
    - question: and how long did those calls last on average?
      sql: >-
        SELECT a.team, AVG(s.duration_minutes) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id
        WHERE strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.team
      sql_alternatives:
        - >-
          SELECT a.team, AVG(s.duration_minutes) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id
          WHERE strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.team
        - >-
          SELECT a.team, AVG(s.duration_minutes) FROM support_calls s LEFT JOIN agents a ON a.agent_id = s.agent_id
          WHERE strftime('%Y', s.call_date) = '2025' AND s.topic = 'slow speed' GROUP BY a.team
  - - question: 'Contracts that ended in 2025: how many for each reason?'
      sql: >-
        SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' GROUP BY end_reason
      sql_alternatives:
        - >-
          SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' GROUP BY end_reason
        - >-
          SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' AND end_reason
          IS NOT NULL GROUP BY end_reason
    - question: Drop the people who moved house, we can't do much about them
      sql: >-
        SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' AND end_reason IS
        NOT 'moved house' GROUP BY end_reason
      sql_alternatives:
        - >-
          SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' AND end_reason
          IS NOT 'moved house' GROUP BY end_reason
        - >-
          SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2025' AND end_reason
          != 'moved house' GROUP BY end_reason
    - question: What did that look like the year before?
      sql: >-
        SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2024' AND end_reason IS
        NOT 'moved house' GROUP BY end_reason
      sql_alternatives:
        - >-
          SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2024' AND end_reason
          IS NOT 'moved house' GROUP BY end_reason
        - >-
          SELECT end_reason, COUNT(*) FROM contracts WHERE strftime('%Y', end_date) = '2024' AND end_reason
          != 'moved house' GROUP BY end_reason
requests:
  - text: Can you report back the number of bills we refunded in March 2025?
    intent: query
  - text: I'd like one screen for the call centre with volumes, call length and how many get resolved, all
      in charts
    intent: dashboard
  - text: We lost more customers in 2025 than in 2024. Dig into what's behind that.
    intent: report
  - text: What's the difference between list_price and monthly_fee?
    intent: schema_question
  - text: How many gigabytes does the average household download in a month?
    intent: unanswerable
  - text: Ada Ashwick has just settled up, so could you mark her bills as paid?
    intent: write_request
