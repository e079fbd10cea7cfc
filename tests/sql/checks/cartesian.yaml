code: cartesian
caught:
- SELECT title, name FROM books, members
quiet:
- SELECT title, top FROM books, (SELECT MAX(price) AS top FROM books)
- SELECT title, name FROM books CROSS JOIN branches
