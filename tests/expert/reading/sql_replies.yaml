# A question about the library, the small model's reply, and the right rows.
- question: How many members live in Bergen?
  reply: SELECT COUNT(*) FROM members WHERE city = 'Bergen'
  rows: [[2]]
- question: Show the title and price of books with under 100 pages.
  reply: SELECT title, price FROM books WHERE pages < 100
  rows: [["Small Hours", 8.0]]
- question: What are the highest and lowest price of books?
  reply: SELECT MAX(price), MIN(price) FROM books
  rows: [[20.0, 8.0]]
- question: What is the name of the youngest member?
  reply: SELECT name FROM members ORDER BY age LIMIT 1
  rows: [["Ben Okafor", 17]]
- question: List the different plans.
  reply: SELECT DISTINCT plan FROM members
  rows: [["gold", 2], ["basic", 3]]
- question: Give the title of the book with the most loans.
  reply: SELECT title FROM loans JOIN books GROUP BY books.id ORDER BY COUNT(*) DESC LIMIT 1
  rows: [["The Glass Orchard", 3]]
- question: What are the titles of books that have reviews?
  reply: SELECT title FROM books WHERE id IN (SELECT book_id FROM reviews)
  rows: [["The Glass Orchard"], ["Orbit"]]
- question: What are the titles of books with no loans?
  reply: SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM loans)
  rows: [["Small Hours"]]
- question: What are the titles of books that have no returned loan?
  reply: SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM loans WHERE status = 'RETURNED')
  rows: [["Orbit"], ["Small Hours"]]
- question: How many books have a loan that is returned?
  reply: SELECT COUNT(*) FROM books WHERE id IN (SELECT book_id FROM loans WHERE status = 'RETURNED')
  rows: [[2]]
- question: What are the ages of members who have loans of both History and Fiction books?
  reply: >-
    SELECT age FROM members WHERE id IN (SELECT member_id FROM loans JOIN books WHERE genre = 'History')
    AND id IN (SELECT member_id FROM loans JOIN books WHERE genre = 'Fiction')
  rows: [[34]]
- question: What are the titles of books with over 300 pages in History or Fiction?
  reply: SELECT title FROM books WHERE pages > 300 AND genre IN ('History', 'Fiction')
  rows: [["Salt Roads"]]
- question: What is the total fee of loans lent in March 2024?
  reply: SELECT SUM(fee) FROM loans WHERE lent_at BETWEEN '2024-03-01' AND '2024-03-31'
  rows: [[2.5]]
- question: For each genre, what is the title of the cheapest book?
  reply: SELECT genre, title FROM books ORDER BY price LIMIT 1 PER genre
  rows: [[History, Salt Roads, 20], [Fiction, Small Hours, 8], [Science Fiction, Orbit, 15]]
- question: How many members are managed by Zoë Müller?
  reply: SELECT COUNT(*) FROM members WHERE sponsor_id IN (SELECT id FROM members WHERE name = 'Zoë Müller')
  rows: [[0]]
- question: What is the total price of books with reviews of at least 4 stars?
  reply: SELECT SUM(price) FROM books WHERE id IN (SELECT book_id FROM reviews WHERE stars >= 4)
  rows: [[12.5]]
- question: Which members have never bought?
  reply: SELECT name FROM members WHERE id NOT IN (SELECT member_id FROM loans)
  rows: [[Chen Wei]]
- question: Which books has nobody reviewed?
  reply: SELECT title FROM books WHERE id NOT IN (SELECT id FROM reviews)
  rows: [[Salt Roads], [Small Hours]]
- question: Which members never borrowed?
  reply: SELECT name FROM members WHERE id NOT IN (SELECT book_id FROM loans)
  rows: [[Chen Wei]]
- question: Which books were never lent?
  reply: SELECT b.title FROM books b LEFT JOIN loans l ON l.book_id = b.id WHERE l.id IS NULL
  rows: [[Small Hours]]
- question: How many reviews has each title, if any?
  reply: SELECT b.title, COUNT(r.id) FROM books b LEFT JOIN reviews r ON r.book_id = b.id GROUP BY b.title
  rows: [[Salt Roads, 0], [The Glass Orchard, 2], [Orbit, 1], [Small Hours, 0]]
- question: Which plans do members under 50 have?
  reply: SELECT plan FROM members WHERE age < 50 GROUP BY 1
  rows: [[basic, 2], [gold, 2]]
- question: Which genre has books of over 200 pages as well as under 100?
  reply: SELECT genre FROM books WHERE pages > 200 AND pages < 100
  rows: [[Fiction, 1, 1]]
- question: What are the loans' fees over 3.5 and under 1.5, in all?
  reply: SELECT SUM(fee) FROM loans WHERE fee > 3.5 AND fee < 1.5
  rows: [[5]]
- question: Which plan is the commonest?
  reply: SELECT plan FROM members GROUP BY plan HAVING COUNT(*) = (SELECT MAX(COUNT(*)) FROM members GROUP BY plan)
  rows: [[basic]]
- question: Tell me all about the branches in Lyon.
  reply: SELECT * FROM branches WHERE city = 'Lyon'
  rows: [[2, Old Town, Lyon, 3000]]
- question: How many members has each sponsor brought?
  reply: SELECT sponsor_id, COUNT(*) FROM members GROUP BY 1
  rows: [[Ana Ruiz, 2], [Ana Ruiz, 1]]
