# Queries on stall.sql for questions in the words of stall.yaml. Under `computed` and `unsure`, all of a question's
# queries give the same right rows. Under `ignored`, each gives other rows; so does each under `missed`, but code cannot tell.
What are our takings?:
  computed:
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state <> 7
    - SELECT ROUND(SUM(t.cents / 100.0), 2) AS total FROM tickets t WHERE t.state != 7
    - SELECT COALESCE(0.01 * SUM(cents), 0) FROM tickets WHERE state NOT IN (7)
    - SELECT CAST(SUM(cents) AS REAL) / 100 FROM tickets WHERE NOT state = 7
    - SELECT SUM(CASE WHEN state <> 7 THEN cents ELSE 0 END) / 100.0 FROM tickets
    - SELECT SUM(CASE WHEN state = 7 THEN 0 ELSE cents END) / 100.0 FROM tickets
    - SELECT SUM(IIF(7 <> state, cents, NULL)) / 100.0 FROM tickets
    - SELECT SUM(cents) FILTER (WHERE state <> 7) / 100.0 FROM tickets
    - SELECT SUM(price * kilos) / 100.0 FROM items JOIN tickets ON tickets.id = ticket_id AND state <> 7
    - WITH kept AS (SELECT * FROM tickets WHERE state <> 7) SELECT SUM(cents) / 100.0 FROM kept
    - WITH kept(euros, s) AS (SELECT cents / 100.0, state FROM tickets) SELECT SUM(euros) FROM kept WHERE s <> 7
    - SELECT c / 100.0 FROM (SELECT SUM(cents) AS c FROM tickets WHERE state <> 7) AS whole
    - SELECT SUM(c) / 100.0 FROM (SELECT state, SUM(cents) AS c FROM tickets GROUP BY state) AS parts WHERE state <> 7
    - SELECT (SELECT SUM(cents) FROM tickets WHERE state <> 7) / 100.0
  unsure:
    - SELECT (SUM(cents) - SUM(CASE WHEN state = 7 THEN cents END)) / 100.0 FROM tickets
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state IN (1, 2, 3)
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE id NOT IN (SELECT id FROM tickets WHERE state = 7)
  ignored:
    - SELECT SUM(cents) / 100.0 FROM tickets
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state = 7
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state <> 1
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state IN (2, 3)
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state <> 7 OR cents > 0
    - SELECT SUM(cents) FROM tickets WHERE state <> 7
    - SELECT AVG(cents) / 100.0 FROM tickets WHERE state <> 7
    - SELECT SUM(cents - tip) / 100.0 FROM tickets WHERE state <> 7
    - SELECT SUM(price) / 100.0 FROM items JOIN tickets ON tickets.id = ticket_id WHERE state <> 7
What are the takings by town?:
  computed:
    - SELECT town, SUM(cents) / 100.0 FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7 GROUP BY 1
    - >-
      WITH own AS (SELECT buyer_id, SUM(cents) AS c FROM tickets WHERE state <> 7 GROUP BY buyer_id)
      SELECT town, SUM(c) / 100.0 FROM buyers JOIN own ON own.buyer_id = buyers.id GROUP BY town
    - >-
      SELECT town, SUM(cents) / 100.0 AS t FROM buyers b LEFT JOIN tickets t ON b.id = t.buyer_id AND t.state <> 7
      GROUP BY town HAVING t > 0
  ignored:
    - SELECT town, SUM(cents) FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7 GROUP BY 1 ORDER BY 2
What are the takings of collected tickets?:
  computed:
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state <> 7 AND state = 3
  unsure:
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state = 3
Which buyer has the highest takings?:
  computed:
    - SELECT name FROM buyers b JOIN tickets ON b.id = buyer_id WHERE state <> 7 GROUP BY b.id ORDER BY SUM(cents) DESC LIMIT 1
    - >-
      SELECT name FROM (SELECT name, RANK() OVER (ORDER BY SUM(cents) / 100.0 DESC) AS place FROM buyers b
      JOIN tickets ON b.id = buyer_id WHERE state <> 7 GROUP BY b.id) AS ranked WHERE place = 1 ORDER BY name
What percentage of takings comes from Ghent?:
  computed:
    - >-
      SELECT 100.0 * SUM(CASE WHEN town = 'Ghent' THEN cents END) / SUM(cents)
      FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7
    - >-
      SELECT 100.0 * SUM(cents) / (SELECT SUM(cents) FROM tickets WHERE state <> 7)
      FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7 AND town = 'Ghent'
    - >-
      SELECT part FROM (SELECT town, 100.0 * SUM(cents) / SUM(SUM(cents)) OVER () AS part
      FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7 GROUP BY town) AS towns WHERE town = 'Ghent'
  ignored:
    - >-
      SELECT 100.0 * SUM(cents) / (SELECT SUM(cents) FROM tickets)
      FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7 AND town = 'Ghent'
What are the average takings of a town?:
  computed:
    - SELECT SUM(cents) / 100.0 / COUNT(DISTINCT town) FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7
What were the takings in FY2025?:
  computed:
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state <> 7 AND sold_on >= '2024-04-01' AND sold_on < '2025-04-01'
  ignored:
    - SELECT SUM(cents) / 100.0 FROM tickets WHERE state <> 7 AND strftime('%Y', sold_on) = '2025'
What is the footfall?:
  computed:
    - SELECT COUNT(*) FROM tickets WHERE state <> 7
    - SELECT COUNT(1) FROM tickets JOIN buyers b ON b.id = buyer_id WHERE state <> 7
    - SELECT SUM(state <> 7) FROM tickets
    - SELECT COUNT(CASE WHEN state <> 7 THEN 1 END) FROM tickets
    - SELECT COUNT(DISTINCT ticket_id) FROM items JOIN tickets t ON t.id = ticket_id WHERE state <> 7
    - SELECT COUNT(t.id) FROM buyers b LEFT JOIN tickets t ON b.id = t.buyer_id AND t.state <> 7
    - SELECT COUNT(*) FROM (SELECT id FROM tickets WHERE state <> 7) AS kept
  ignored:
    - SELECT COUNT(*) FROM items JOIN tickets t ON t.id = ticket_id WHERE state <> 7
    - SELECT COUNT(DISTINCT buyer_id) FROM tickets WHERE state <> 7
What is the bag weight?:
  computed:
    - SELECT SUM(kilos) * 1.0 / NULLIF(COUNT(DISTINCT ticket_id), 0) FROM items
    - SELECT CASE WHEN COUNT(*) = 0 THEN 0 ELSE 1.0 * SUM(kilos) / COUNT(DISTINCT ticket_id) END FROM items
    - SELECT 1.0 * SUM(kilos) / COUNT(DISTINCT t.id) FROM items JOIN tickets t ON t.id = ticket_id
  unsure:
    - SELECT AVG(k) FROM (SELECT SUM(kilos) AS k FROM items GROUP BY ticket_id) AS bags
  ignored:
    - SELECT AVG(kilos) FROM items
    - SELECT 1.0 * SUM(kilos) / COUNT(ticket_id) FROM items
    - SELECT 1.0 * COUNT(DISTINCT ticket_id) / SUM(kilos) FROM items
    - SELECT SUM(kilos) FROM items
What is the typical spend?:
  computed:
    - SELECT AVG(cents / 100.0) FROM tickets
    - SELECT SUM(cents) / 100.0 / COUNT(*) FROM tickets
What is the generosity?:
  computed:
    - SELECT 1.0 * SUM(tip) / COUNT(tip) FROM tickets
    - SELECT AVG(tip) FROM tickets WHERE tip IS NOT NULL
  ignored:
    - SELECT 1.0 * SUM(tip) / COUNT(*) FROM tickets
    - SELECT AVG(COALESCE(tip, 0)) FROM tickets
What is the gross?:
  computed:
    - SELECT SUM(IFNULL(tip, 0) + cents) FROM tickets
    - SELECT SUM(cents) + SUM(tip) FROM tickets
  missed:
    - SELECT SUM(cents + tip) FROM tickets
  ignored:
    - SELECT SUM(cents) - SUM(tip) FROM tickets
What is the spoilage?:
  computed:
    - SELECT AVG(state = 7) * 100 FROM tickets
    - SELECT AVG(CASE WHEN state = 7 THEN 100.0 ELSE 0 END) FROM tickets
    - SELECT COUNT(*) FILTER (WHERE state = 7) * 100.0 / COUNT(id) FROM tickets
    - SELECT 100.0 * (SELECT COUNT(*) FROM tickets WHERE state = 7) / (SELECT COUNT(*) FROM tickets)
  unsure:
    - SELECT 100 - 100.0 * SUM(state <> 7) / COUNT(*) FROM tickets
  ignored:
    - SELECT 100.0 * SUM(state <> 7) / COUNT(*) FROM tickets
    - SELECT 100.0 * COUNT(*) / COUNT(*) FROM tickets WHERE state = 7
What is our reach?:
  computed:
    - SELECT COUNT(DISTINCT CASE WHEN state <> 7 THEN buyer_id END) FROM tickets
    - SELECT COUNT(DISTINCT b.id) FROM buyers b JOIN tickets ON b.id = buyer_id WHERE state <> 7
  unsure:
    - SELECT COUNT(*) FROM (SELECT DISTINCT buyer_id FROM tickets WHERE state <> 7) AS seen
  ignored:
    - SELECT COUNT(buyer_id) FROM tickets WHERE state <> 7
What is the lag?:
  computed:
    - SELECT ROUND(AVG(julianday(t.served_on) - julianday(t.sold_on)), 4) FROM tickets t
  unsure:
    - SELECT AVG(strftime('%s', served_on) - strftime('%s', sold_on)) / 86400.0 FROM tickets
What was the handover in 2025?:
  computed:
    - SELECT SUM(cents) FROM tickets WHERE strftime('%Y', served_on) = '2025'
  ignored:
    - SELECT SUM(cents) FROM tickets WHERE strftime('%Y', sold_on) = '2025'
How many hefty tickets are there?:
  computed:
    - SELECT COUNT(*) FROM tickets WHERE cents > 4999
    - SELECT COUNT(*) FROM tickets WHERE cents / 100.0 >= 50
    - SELECT COUNT(*) FROM tickets WHERE NOT (cents < 50 * 100)
    - SELECT SUM(CASE WHEN 5000 <= cents THEN 1 ELSE 0 END) FROM tickets
    - WITH t AS (SELECT cents AS c FROM tickets) SELECT COUNT(*) FROM t WHERE c >= 5000
  ignored:
    - SELECT COUNT(*) FROM tickets
    - SELECT COUNT(*) FROM tickets WHERE cents > 5000
    - SELECT COUNT(*) FROM tickets WHERE cents >= 50
    - SELECT COUNT(*) FROM tickets WHERE cents >= 5000 OR cents < 500
    - WITH unread AS (SELECT id FROM tickets WHERE cents >= 5000) SELECT COUNT(*) FROM tickets WHERE cents > 0
How many live tickets are there?:
  computed:
    - SELECT COUNT(*) FROM tickets WHERE state = 2 OR state = 1
    - SELECT COUNT(*) FROM tickets WHERE state BETWEEN 1 AND 2
  unsure:
    - SELECT COUNT(*) FROM tickets WHERE state < 3
  ignored:
    - SELECT COUNT(*) FROM tickets WHERE state NOT IN (1, 2)
    - SELECT COUNT(*) FROM tickets WHERE state = 1
    - SELECT COUNT(*) FROM tickets WHERE state IN (1, 2, 3)
How many buyers are not southerners?:
  computed:
    - SELECT COUNT(*) FROM buyers WHERE town <> 'Porto' OR town IS NULL
    - SELECT COUNT(*) FROM buyers WHERE id NOT IN (SELECT id FROM buyers WHERE town = 'Porto')
  unsure:
    - SELECT COUNT(*) FROM buyers WHERE LOWER(town) <> 'porto'
  ignored:
    - SELECT COUNT(*) FROM buyers WHERE town = 'Porto'
How many buyers have no hefty tickets?:
  computed:
    - SELECT COUNT(*) FROM buyers b WHERE NOT EXISTS (SELECT 1 FROM tickets WHERE buyer_id = b.id AND cents >= 5000)
  unsure:
    - SELECT COUNT(*) FROM buyers b LEFT JOIN tickets t ON t.buyer_id = b.id AND t.cents >= 5000 WHERE t.id IS NULL
How many regulars are there?:
  computed:
    - SELECT COUNT(*) FROM buyers b WHERE b.id IN (SELECT t.buyer_id FROM tickets t GROUP BY t.buyer_id HAVING COUNT(*) >= 3)
  unsure:
    - SELECT COUNT(*) FROM (SELECT buyer_id FROM tickets GROUP BY buyer_id HAVING COUNT(*) > 2) AS often
  ignored:
    - SELECT COUNT(*) FROM buyers
