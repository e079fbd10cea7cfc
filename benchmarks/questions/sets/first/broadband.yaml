questions:
- question: How many customers have a live contract with us?
  sql: SELECT COUNT(DISTINCT household_id) FROM contracts WHERE end_date IS NULL
- question: What's our monthly recurring income from the subscriptions that are still running?
  sql: SELECT SUM(monthly_fee) FROM contracts WHERE end_date IS NULL
- question: customers lost in 2024
  sql: SELECT COUNT(DISTINCT household_id) FROM contracts WHERE strftime('%Y', end_date) = '2024'
- question: Which of our plans are 500 meg or faster?
  sql: SELECT tariff_name FROM tariffs WHERE download_mbps >= 500
- question: How much money is sitting in unpaid invoices?
  sql: SELECT SUM(amount) FROM bills WHERE status = 'unpaid'
- question: How long does a call about an outage last on average, in minutes?
  sql: SELECT AVG(duration_minutes) FROM support_calls WHERE topic = 'outage'
- question: Is there a package nobody has ever signed up for? Give me its name.
  sql: SELECT tariff_name FROM tariffs WHERE tariff_id NOT IN (SELECT tariff_id FROM contracts)
- question: MRR by plan, active subscriptions only
  sql: SELECT t.tariff_name, SUM(c.monthly_fee) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE c.end_date
    IS NULL GROUP BY t.tariff_name
  sql_alternatives:
  - SELECT t.tariff_name, SUM(c.monthly_fee) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE c.end_date
    IS NULL GROUP BY t.tariff_name
  - SELECT t.tariff_name, COALESCE(SUM(c.monthly_fee), 0) FROM tariffs t LEFT JOIN contracts c ON c.tariff_id = t.tariff_id
    AND c.end_date IS NULL GROUP BY t.tariff_name
- question: I'm putting the board pack together - can you give me the number of cancellations in each quarter of 2025?
  sql: SELECT strftime('%Y', end_date) || '-Q' || ((CAST(strftime('%m', end_date) AS INTEGER) + 2) / 3) AS quarter, COUNT(*)
    FROM contracts WHERE strftime('%Y', end_date) = '2025' GROUP BY quarter
- question: Among the customers who rang support in 2025, how many calls did each make that year on average?
  sql: SELECT 1.0 * COUNT(*) / COUNT(DISTINCT household_id) FROM support_calls WHERE strftime('%Y', call_date) = '2025'
- question: Top three towns by amount invoiced in the first half of 2025, leaving out anything we refunded
  sql: SELECT h.town FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households h ON h.household_id
    = c.household_id WHERE b.issued_date BETWEEN '2025-01-01' AND '2025-06-30' AND b.status <> 'refunded' GROUP BY h.town
    ORDER BY SUM(b.amount) DESC LIMIT 3
- question: What share of our live subscriptions are on fibre?
  sql: SELECT 100.0 * SUM(t.technology = 'fibre') / COUNT(*) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id
    WHERE c.end_date IS NULL
  sql_alternatives:
  - SELECT 100.0 * SUM(t.technology = 'fibre') / COUNT(*) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id
    WHERE c.end_date IS NULL
  - SELECT 1.0 * SUM(t.technology = 'fibre') / COUNT(*) FROM contracts c JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE
    c.end_date IS NULL
- question: How many homes have phoned the helpdesk more than 8 times?
  sql: SELECT COUNT(*) FROM (SELECT household_id FROM support_calls GROUP BY household_id HAVING COUNT(*) > 8)
- question: For the people who left us over price, how many days had they been with us on average?
  sql: SELECT AVG(julianday(end_date) - julianday(start_date)) FROM contracts WHERE end_reason = 'price'
- question: percentage of calls that got sorted out, for each support team
  sql: SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id
    GROUP BY a.team
  sql_alternatives:
  - SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id
    GROUP BY a.team
  - SELECT a.team, 1.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id GROUP
    BY a.team
  - SELECT a.team, 100.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id = s.agent_id
    GROUP BY a.team
  - SELECT a.team, 1.0 * SUM(s.is_resolved) / COUNT(*) FROM support_calls s LEFT JOIN agents a ON a.agent_id = s.agent_id
    GROUP BY a.team
- question: How many of the households on our books have never once called support?
  sql: SELECT COUNT(*) FROM households h WHERE NOT EXISTS (SELECT 1 FROM support_calls s WHERE s.household_id = h.household_id)
- question: How many contracts began between September and November 2024, and what was their average monthly fee?
  sql: SELECT COUNT(*), AVG(monthly_fee) FROM contracts WHERE start_date BETWEEN '2024-09-01' AND '2024-11-30'
- question: By what percent did the number of support calls grow from 2024 to 2025?
  sql: SELECT 100.0 * (SUM(strftime('%Y', call_date) = '2025') - SUM(strftime('%Y', call_date) = '2024')) / SUM(strftime('%Y',
    call_date) = '2024') FROM support_calls
  sql_alternatives:
  - SELECT 100.0 * (SUM(strftime('%Y', call_date) = '2025') - SUM(strftime('%Y', call_date) = '2024')) / SUM(strftime('%Y',
    call_date) = '2024') FROM support_calls
  - SELECT 1.0 * (SUM(strftime('%Y', call_date) = '2025') - SUM(strftime('%Y', call_date) = '2024')) / SUM(strftime('%Y',
    call_date) = '2024') FROM support_calls
- question: What was our monthly recurring revenue as it stood on 30 June 2024, going by the fees of the contracts in
    force that day?
  sql: SELECT SUM(monthly_fee) FROM contracts WHERE start_date <= '2024-06-30' AND (end_date IS NULL OR end_date >= '2024-06-30')
- question: 'Churn rate for 2025 please: of the customers we had on 1 January 2025, what percentage left during that year?'
  sql: SELECT 100.0 * COUNT(CASE WHEN strftime('%Y', end_date) = '2025' THEN 1 END) / COUNT(*) FROM contracts WHERE start_date
    <= '2025-01-01' AND (end_date IS NULL OR end_date >= '2025-01-01')
  sql_alternatives:
  - SELECT 100.0 * COUNT(CASE WHEN strftime('%Y', end_date) = '2025' THEN 1 END) / COUNT(*) FROM contracts WHERE start_date
    <= '2025-01-01' AND (end_date IS NULL OR end_date >= '2025-01-01')
  - SELECT 1.0 * COUNT(CASE WHEN strftime('%Y', end_date) = '2025' THEN 1 END) / COUNT(*) FROM contracts WHERE start_date
    <= '2025-01-01' AND (end_date IS NULL OR end_date >= '2025-01-01')
  - SELECT 100.0 * COUNT(CASE WHEN strftime('%Y', end_date) = '2025' THEN 1 END) / COUNT(*) FROM contracts WHERE start_date
    < '2025-01-01' AND (end_date IS NULL OR end_date >= '2025-01-01')
  - SELECT 1.0 * COUNT(CASE WHEN strftime('%Y', end_date) = '2025' THEN 1 END) / COUNT(*) FROM contracts WHERE start_date
    < '2025-01-01' AND (end_date IS NULL OR end_date >= '2025-01-01')
- question: In each town, which plan has brought in the most from paid bills?
  sql: SELECT town, tariff_name FROM (SELECT h.town, t.tariff_name, RANK() OVER (PARTITION BY h.town ORDER BY SUM(b.amount)
    DESC) AS place FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households h ON h.household_id
    = c.household_id JOIN tariffs t ON t.tariff_id = c.tariff_id WHERE b.status = 'paid' GROUP BY h.town, t.tariff_name)
    WHERE place = 1
- question: Running total of new contracts through 2024, month by month, starting from zero in January
  sql: SELECT month, SUM(started) OVER (ORDER BY month) FROM (SELECT strftime('%Y-%m', start_date) AS month, COUNT(*)
    AS started FROM contracts WHERE strftime('%Y', start_date) = '2024' GROUP BY month)
conversations:
- - question: How many customers have we lost in each town?
    sql: SELECT h.town, COUNT(*) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE c.end_date
      IS NOT NULL GROUP BY h.town
  - question: just those who left in 2025
    sql: SELECT h.town, COUNT(*) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' GROUP BY h.town
  - question: don't count the ones who moved house
    sql: SELECT h.town, COUNT(*) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house') GROUP BY h.town
    sql_alternatives:
    - SELECT h.town, COUNT(*) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house') GROUP BY h.town
    - SELECT h.town, COUNT(*) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND c.end_reason <> 'moved house' GROUP BY h.town
  - question: and how much in monthly fees went with them?
    sql: SELECT h.town, SUM(c.monthly_fee) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE
      strftime('%Y', c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house') GROUP BY h.town
    sql_alternatives:
    - SELECT h.town, SUM(c.monthly_fee) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house') GROUP BY h.town
    - SELECT h.town, SUM(c.monthly_fee) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND c.end_reason <> 'moved house' GROUP BY h.town
    - SELECT SUM(c.monthly_fee) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND (c.end_reason IS NULL OR c.end_reason <> 'moved house')
    - SELECT SUM(c.monthly_fee) FROM contracts c JOIN households h ON h.household_id = c.household_id WHERE strftime('%Y',
      c.end_date) = '2025' AND c.end_reason <> 'moved house'
- - question: How many support calls came in from Marlbeck in 2025?
    sql: SELECT COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town = 'Marlbeck'
      AND strftime('%Y', s.call_date) = '2025'
  - question: split that by what they were about
    sql: SELECT s.topic, COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town
      = 'Marlbeck' AND strftime('%Y', s.call_date) = '2025' GROUP BY s.topic
    sql_alternatives:
    - SELECT s.topic, COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town
      = 'Marlbeck' AND strftime('%Y', s.call_date) = '2025' GROUP BY s.topic
    - SELECT s.topic, COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town
      = 'Marlbeck' AND strftime('%Y', s.call_date) = '2025' AND s.topic IS NOT NULL GROUP BY s.topic
  - question: same for the year before
    sql: SELECT s.topic, COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town
      = 'Marlbeck' AND strftime('%Y', s.call_date) = '2024' GROUP BY s.topic
    sql_alternatives:
    - SELECT s.topic, COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town
      = 'Marlbeck' AND strftime('%Y', s.call_date) = '2024' GROUP BY s.topic
    - SELECT s.topic, COUNT(*) FROM support_calls s JOIN households h ON h.household_id = s.household_id WHERE h.town
      = 'Marlbeck' AND strftime('%Y', s.call_date) = '2024' AND s.topic IS NOT NULL GROUP BY s.topic
  - question: actually, make it all towns
    sql: SELECT topic, COUNT(*) FROM support_calls WHERE strftime('%Y', call_date) = '2024' GROUP BY topic
    sql_alternatives:
    - SELECT topic, COUNT(*) FROM support_calls WHERE strftime('%Y', call_date) = '2024' GROUP BY topic
    - SELECT topic, COUNT(*) FROM support_calls WHERE strftime('%Y', call_date) = '2024' AND topic IS NOT NULL GROUP BY
      topic
- - question: total of unpaid bills per town
    sql: SELECT h.town, SUM(b.amount) FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households h
      ON h.household_id = c.household_id WHERE b.status = 'unpaid' GROUP BY h.town
  - question: which of those are over 1,500?
    sql: SELECT h.town FROM bills b JOIN contracts c ON c.contract_id = b.contract_id JOIN households h ON h.household_id
      = c.household_id WHERE b.status = 'unpaid' GROUP BY h.town HAVING SUM(b.amount) > 1500
  - question: 'Something else: which agent has taken the most calls?'
    sql: SELECT a.agent_name FROM support_calls s JOIN agents a ON a.agent_id = s.agent_id GROUP BY a.agent_id, a.agent_name
      ORDER BY COUNT(*) DESC LIMIT 1
requests:
- text: Can you report the number of bills we refunded in March 2025?
  intent: query
- text: Which customers changed their minds and left within 90 days of starting?
  intent: query
- text: Set me up a one-screen overview of subscribers, recurring income and cancellations
  intent: dashboard
- text: Why did we lose more customers in 2025 than in 2024?
  intent: report
- text: Where do we keep the reason somebody left?
  intent: schema_question
- text: Is that one any better?
  intent: clarify
- text: How many gigabytes does the average home download in a month?
  intent: unanswerable
- text: What's a good vegetarian dish for a team lunch?
  intent: off_topic
- text: Would you mind marking bill 1042 as paid? The money arrived this morning.
  intent: write_request
- text: Put the list price of Copper Basic up by 2
  intent: write_request
