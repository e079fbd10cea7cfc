# A question about the library, a draft as the small model writes it, and the right rows.
- question: How many members live in Bergen?
  draft: SELECT COUNT(*) FROM members WHERE city = 'Bergen'
  rows: [[2]]
- question: Show the title and price of books with under 100 pages.
  draft: SELECT title FROM books WHERE pages < 100
  rows: [["Small Hours", 8.0]]
- question: What are the highest and lowest price of books?
  draft: SELECT MAX(price) FROM books
  rows: [[20.0, 8.0]]
- question: What is the name of the youngest member?
  draft: SELECT name FROM members ORDER BY age DESC LIMIT 1
  rows: [["Ben Okafor"]]
- question: List the different plans.
  draft: SELECT plan FROM members
  rows: [["gold"], ["basic"]]
- question: Give the title of the book with the most loans.
  draft: SELECT title FROM books GROUP BY title ORDER BY COUNT(*) DESC LIMIT 1
  rows: [["The Glass Orchard"]]
- question: What are the titles of books that have reviews?
  draft: SELECT title FROM books
  rows: [["The Glass Orchard"], ["Orbit"]]
- question: What are the titles of books with no loans?
  draft: SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM loans)
  rows: [["Small Hours"]]
- question: What are the titles of books that have no returned loan?
  draft: SELECT title FROM books WHERE status != 'RETURNED'
  rows: [["Orbit"], ["Small Hours"]]
- question: How many books have a loan that is returned?
  draft: SELECT COUNT(*) FROM books WHERE status = 'RETURNED'
  rows: [[2]]
- question: What are the ages of members who have loans of both History and Fiction books?
  draft: SELECT age FROM members WHERE genre = 'History' AND genre = 'Fiction'
  rows: [[34]]
- question: What are the titles of books with over 300 pages in History or Fiction?
  draft: SELECT title FROM books WHERE pages > 300 AND genre = 'History' OR genre = 'Fiction'
  rows: [["Salt Roads"]]
- question: What is the total fee of loans lent in March 2024?
  draft: SELECT SUM(fee) FROM loans WHERE date(lent_at) BETWEEN '2024-03-01' AND '2024-03-31'
  rows: [[2.5]]
- question: For each genre, what is the title of the cheapest book?
  draft: SELECT title FROM books ORDER BY price ASC LIMIT 1
  rows: [[History, Salt Roads], [Fiction, Small Hours], [Science Fiction, Orbit]]
- question: How many members are managed by Zoë Müller?
  draft: SELECT COUNT(*) FROM members WHERE name = 'Zoë Müller'
  rows: [[0]]
- question: What is the total price of books with reviews of at least 4 stars?
  draft: SELECT SUM(price) FROM books WHERE stars >= 4
  rows: [[12.5]]
