# Worked examples for a small model, on an invented schema. They leave the joins to code, as sql/grammar.py does.
schema: |-
  bakery(id, name, town, opened_year, floor_area)
  baker(id, name, age, grade, wage, bakery_id)
  cake(id, title, flavour, price, weight)
  sale(id, baker_id, cake_id, sold_on, quantity)

# Shown with every question.
basic:
  How many cakes are there?:
    SELECT COUNT(*) FROM cake
  List the name, grade and wage of bakers, from the oldest to the youngest.:
    SELECT name, grade, wage FROM baker ORDER BY age DESC
  What are the average and maximum price of lemon cakes?:
    SELECT AVG(price), MAX(price) FROM cake WHERE flavour = 'Lemon'
  What is the title and flavour of the cheapest cake?:
    SELECT title, flavour FROM cake ORDER BY price ASC LIMIT 1
  Which bakers work in Ghent? Give their names and ages.:
    SELECT baker.name, baker.age FROM baker WHERE bakery.town = 'Ghent'
  Show each grade and the number of bakers who have it.:
    SELECT grade, COUNT(*) FROM baker GROUP BY grade
  Which flavour is the most common?:
    SELECT flavour FROM cake GROUP BY flavour ORDER BY COUNT(*) DESC LIMIT 1
  Give the name and town of the bakery with the most bakers.:
    SELECT bakery.name, bakery.town FROM bakery GROUP BY bakery.id ORDER BY COUNT(*) DESC LIMIT 1
  Which bakers have made at least 3 sales?:
    SELECT baker.name FROM baker GROUP BY baker.id HAVING COUNT(*) >= 3
  Find the titles of cakes that do not have any sale.:
    SELECT title FROM cake WHERE id NOT IN (SELECT cake_id FROM sale)
  Name the bakers who are older than the average.:
    SELECT name FROM baker WHERE age > (SELECT AVG(age) FROM baker)
  Which towns have both a bakery opened before 1990 and one opened after 2015?:
    SELECT town FROM bakery WHERE opened_year < 1990 INTERSECT SELECT town FROM bakery WHERE opened_year > 2015
  For each cake, give its title and how many sales it has.:
    SELECT cake.title, COUNT(*) FROM cake GROUP BY cake.id
  What are the different flavours of cakes heavier than 500?:
    SELECT DISTINCT flavour FROM cake WHERE weight > 500

# Shown when a question has the same shape.
shaped:
  How many different towns have a bakery?:
    SELECT COUNT(DISTINCT town) FROM bakery
  How many bakers are older than 40?:
    SELECT COUNT(*) FROM baker WHERE age > 40
  Count the sales of the cake "Opera".:
    SELECT COUNT(*) FROM sale WHERE cake.title = 'Opera'
  How many bakers have never made a sale?:
    SELECT COUNT(*) FROM baker WHERE id NOT IN (SELECT baker_id FROM sale)
  How many sales were there in 2023?:
    SELECT COUNT(*) FROM sale WHERE strftime('%Y', sold_on) = '2023'
  How many sales were made in the last 30 days?:
    SELECT COUNT(*) FROM sale WHERE sold_on >= date('now', '-30 days')
  What is the total quantity by month?:
    SELECT strftime('%Y-%m', sold_on), SUM(quantity) FROM sale GROUP BY strftime('%Y-%m', sold_on)
  What is the total wage of all bakers?:
    SELECT SUM(wage) FROM baker
  What is the total quantity sold for each flavour?:
    SELECT cake.flavour, SUM(sale.quantity) FROM sale GROUP BY cake.flavour
  What is the average wage for each grade?:
    SELECT grade, AVG(wage) FROM baker GROUP BY grade
  Find the highest and lowest price for each flavour.:
    SELECT flavour, MAX(price), MIN(price) FROM cake GROUP BY flavour
  What is the largest floor area of any bakery?:
    SELECT MAX(floor_area) FROM bakery
  Which grade has the highest average wage?:
    SELECT grade FROM baker GROUP BY grade ORDER BY AVG(wage) DESC LIMIT 1
  Which cake has the largest total quantity?:
    SELECT cake.title FROM cake GROUP BY cake.id ORDER BY SUM(sale.quantity) DESC LIMIT 1
  Which town has the fewest bakeries?:
    SELECT town FROM bakery GROUP BY town ORDER BY COUNT(*) ASC LIMIT 1
  Show the 3 heaviest cakes.:
    SELECT title FROM cake ORDER BY weight DESC LIMIT 3
  In which town does the youngest baker work?:
    SELECT bakery.town FROM bakery ORDER BY baker.age ASC LIMIT 1
  Who is the best paid baker in Ghent?:
    SELECT baker.name FROM baker WHERE bakery.town = 'Ghent' ORDER BY baker.wage DESC LIMIT 1
  Which towns have more than one bakery?:
    SELECT town FROM bakery GROUP BY town HAVING COUNT(*) > 1
  Which grades have an average wage above 20?:
    SELECT grade FROM baker GROUP BY grade HAVING AVG(wage) > 20
  How many bakers younger than 30 does each bakery have?:
    SELECT bakery.name, COUNT(*) FROM bakery WHERE baker.age < 30 GROUP BY bakery.id
  List the towns in descending order of their number of bakeries.:
    SELECT town FROM bakery GROUP BY town ORDER BY COUNT(*) DESC
  List the cake titles in alphabetical order.:
    SELECT title FROM cake ORDER BY title ASC
  Show the names of bakers and the towns of their bakeries.:
    SELECT baker.name, bakery.town FROM baker
  What is the price of Opera?:
    SELECT price FROM cake WHERE title = 'Opera'
  Which cakes has Ida sold?:
    SELECT DISTINCT cake.title FROM cake WHERE baker.name = 'Ida'
  Show the bakeries that are not in Ghent.:
    SELECT name FROM bakery WHERE town != 'Ghent'
  Which bakers did not sell any lemon cake?:
    SELECT name FROM baker WHERE id NOT IN (SELECT sale.baker_id FROM sale WHERE cake.flavour = 'Lemon')
  What is the average age of bakers without sales?:
    SELECT AVG(age) FROM baker WHERE id NOT IN (SELECT baker_id FROM sale)
  Which bakers sold lemon cakes but not plum cakes?:
    SELECT baker.name FROM baker WHERE cake.flavour = 'Lemon' EXCEPT SELECT baker.name FROM baker WHERE cake.flavour = 'Plum'
  Which bakers sold both lemon and plum cakes?:
    SELECT baker.name FROM baker WHERE cake.flavour = 'Lemon' INTERSECT SELECT baker.name FROM baker WHERE cake.flavour = 'Plum'
  Name the bakeries in either Ghent or Turku.:
    SELECT name FROM bakery WHERE town = 'Ghent' OR town = 'Turku'
  Which cakes have a price between 10 and 20?:
    SELECT title FROM cake WHERE price BETWEEN 10 AND 20
  Which cakes cost more than Opera?:
    SELECT title FROM cake WHERE price > (SELECT price FROM cake WHERE title = 'Opera')
  Which cakes are heavier than every lemon cake?:
    SELECT title FROM cake WHERE weight > (SELECT MAX(weight) FROM cake WHERE flavour = 'Lemon')
  Which cakes have the word "tart" in their title?:
    SELECT title FROM cake WHERE title LIKE '%tart%'
  Find the bakers whose name starts with K.:
    SELECT name FROM baker WHERE name LIKE 'K%'
  What percentage of cakes are lemon?:
    SELECT 100.0 * SUM(CASE WHEN flavour = 'Lemon' THEN 1 ELSE 0 END) / COUNT(*) FROM cake
  Show all information about bakeries.:
    SELECT * FROM bakery
