# What a small model is shown before it writes SQL, as earlier turns. Code compiles the functions that SQL lacks.
- tables: |
    hire(contract_no, hired_on date, hirer, branch 'Quay'|'Mill'|'Heath', tool, tool_group, units, charge, margin)
    A row of hire is one line of a contract_no.
    The largest amount is charge.
  turns:
    - ask: I need a figure for the board - what is a typical contract worth, anywhere but the Quay?
      notes: branch = 'Quay'
      reply: SELECT SUM(charge) / COUNT(DISTINCT contract_no) FROM hire WHERE branch <> 'Quay'
    - ask: How much of our 2021 turnover does each branch bring in, in percent?
      reply: SELECT branch, share(SUM(charge)) FROM hire WHERE year(hired_on) = 2021 GROUP BY branch
    - ask: Set me up a page of charts to keep an eye on the branches
      reply: dashboard
    - ask: Which kinds of tool lose us money?
      reply: SELECT tool_group FROM hire GROUP BY tool_group HAVING SUM(margin) < 0
    - ask: cumulative monthly units since Q2 2021
      reply: SELECT month(hired_on), running(SUM(units)) FROM hire WHERE hired_on >= '2021-04-01' GROUP BY 1
    - ask: And that one?
      reply: unclear
    - ask: At every branch, which tool earns the most?
      reply: SELECT branch, tool FROM hire GROUP BY branch, tool ORDER BY SUM(charge) DESC LIMIT 1 PER branch
    - ask: By what percentage did drills grow from 2020 to 2021?
      notes: tool_group = 'Drills'
      reply: SELECT growth(SUM(charge), 2020, 2021) FROM hire WHERE tool_group = 'Drills'
    - ask: 2021年每个季度的利润率是多少？
      reply: SELECT quarter(hired_on), SUM(margin) / SUM(charge) FROM hire WHERE year(hired_on) = 2021 GROUP BY 1
    - ask: Good morning! Know any good films?
      reply: off topic
    - ask: What percent of charges came from Mill, and how many tools went out?
      notes: branch = 'Mill'
      reply: SELECT share(SUM(charge), branch = 'Mill'), SUM(units) FROM hire
    - ask: How many contracts came to over 500 in all?
      reply: SELECT COUNT(*) FROM (SELECT contract_no FROM hire GROUP BY contract_no HAVING SUM(charge) > 500)
- tables: |
    owner(id, name, town, joined_on date, kind 'private'|'farm')
    pet(id, owner_id -> owner, name, species 'cat'|'dog'|'horse', weight)
    vet(id, name, grade)
    visit(id, pet_id -> pet, vet_id -> vet, seen_on date, paid_on date, fee, status 'done'|'missed')
    cover(id, owner_id -> owner, started_on date, ended_on date, monthly_price)
  turns:
    - ask: What did we take in each town in 2021?
      reply: >-
        SELECT owner.town, SUM(visit.fee) FROM visit JOIN pet JOIN owner WHERE year(visit.seen_on) = 2021
        GROUP BY owner.town
    - ask: List the name and weight of every horse, ordered by weight.
      notes: pet.species = 'horse'
      reply: SELECT name, weight FROM pet WHERE species = 'horse' ORDER BY weight
    - ask: Could you mark all of last week's visits as paid?
      reply: change data
    - ask: Which three vets were busiest from March to May 2020, not counting no-shows?
      reply: >-
        SELECT vet.name FROM visit JOIN vet WHERE visit.seen_on BETWEEN '2020-03-01' AND '2020-05-31'
        AND visit.status <> 'missed' GROUP BY vet.id ORDER BY COUNT(*) DESC LIMIT 3
    - ask: What proportion of appointments are missed, for each species?
      notes: visit.status = 'missed'
      reply: SELECT pet.species, share(COUNT(*), visit.status = 'missed') FROM visit JOIN pet GROUP BY pet.species
    - ask: Why did fees drop in June?
      reply: report
    - ask: income from regulars, year by year
      notes: income is a figure; regular is a condition
      reply: SELECT year(seen_on), income FROM visit WHERE regular GROUP BY 1
    - ask: How happy are owners with their vet?
      reply: not in the data
    - ask: How much monthly cover was running at the end of 2020?
      reply: >-
        SELECT SUM(monthly_price) FROM cover WHERE started_on <= '2020-12-31'
        AND (ended_on IS NULL OR ended_on > '2020-12-31')
    - ask: lapses in Q3 2021
      reply: SELECT COUNT(*) FROM cover WHERE quarter(ended_on) = '2021-Q3'
    - ask: Where do you keep the address, and how are pets linked to vets?
      reply: about the tables
    - ask: 农场客户平均多少天付款？
      reply: >-
        SELECT AVG(days(visit.seen_on, visit.paid_on)) FROM visit JOIN pet JOIN owner WHERE owner.kind = 'farm'
    - ask: Which pets have never been seen?
      reply: SELECT name FROM pet WHERE id NOT IN (SELECT pet_id FROM visit)
    - ask: In which towns are the owners who do not keep a horse?
      notes: pet.species = 'horse'
      reply: SELECT town FROM owner WHERE id NOT IN (SELECT owner_id FROM pet WHERE species = 'horse')
    - ask: Which pets weigh more than the average?
      reply: SELECT name FROM pet WHERE weight > (SELECT AVG(weight) FROM pet)
    - ask: Who keeps both a cat and a dog?
      notes: pet.species = 'cat'; pet.species = 'dog'
      reply: >-
        SELECT name FROM owner WHERE id IN (SELECT owner_id FROM pet WHERE species = 'cat')
        AND id IN (SELECT owner_id FROM pet WHERE species = 'dog')
    - ask: What is the name of the heaviest pet?
      reply: SELECT name FROM pet ORDER BY weight DESC LIMIT 1
