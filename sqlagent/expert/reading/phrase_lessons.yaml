# What a small model is shown before it reads a request phrase by phrase, as earlier turns.
- tables: |
    hire(contract_no, hired_on date, hirer, branch 'Quay'|'Mill'|'Heath', tool, tool_group, units, charge, margin)
    A row of hire is one line of a contract_no.
    The largest amount is charge.
  turns:
    - ask: how many contracts did we write before 2022
      reply: |
        how many contracts => show count(distinct contract_no)
        before 2022 => when hired_on before 2022
    - ask: I need a figure for the board - what is a typical contract worth, anywhere but the Quay?
      notes: branch = 'Quay'
      reply: |
        I need a figure for the board => nothing
        typical contract worth => show sum(charge) / count(distinct contract_no)
        anywhere but the Quay => where branch <> 'Quay'
    - ask: Dashboard of 2021 charges for the board, with drills left out
      notes: tool_group = 'Drills'
      reply: |
        Dashboard for the board => nothing
        2021 => when hired_on during 2021
        charges => show sum(charge)
        with drills left out => where tool_group <> 'Drills'
    - ask: How much of our 2021 turnover does each branch bring in, in percent?
      reply: |
        How much of our turnover, in percent => show share(sum(charge))
        2021 => when hired_on during 2021
        each branch => by branch
    - ask: Which kinds of tool lose us money?
      reply: |
        Which kinds of tool => show tool_group
        lose us money => where sum(margin) < 0
    - ask: cumulative monthly units since Q2 2021
      reply: |
        cumulative units => show running(sum(units))
        monthly => by month(hired_on)
        since Q2 2021 => when hired_on since 2021-Q2
    - ask: At every branch, which tool earns the most?
      reply: |
        At every branch => per branch
        which tool => show tool
        earns the most => order sum(charge) desc top 1
    - ask: By what percentage did drills grow from 2020 to 2021?
      notes: tool_group = 'Drills'
      reply: |
        what percentage grow from 2020 to 2021 => show growth(sum(charge), 2020, 2021)
        drills => where tool_group = 'Drills'
    - ask: 2021年上半年每个季度的利润率是多少？
      reply: |
        2021年上半年 => when hired_on during 2021-H1
        每个季度 => by quarter(hired_on)
        利润率 => show sum(margin) / sum(charge)
    - ask: 帮我看一下Mill有哪些客户？
      notes: branch = 'Mill'
      reply: |
        帮我看一下 => nothing
        Mill => where branch = 'Mill'
        有哪些客户 => show hirer
    - ask: Top two hirers by charges on lines of 10 units or more
      reply: |
        Top two => top 2
        hirers => show hirer
        by charges => order sum(charge) desc
        10 units or more => where units >= 10
    - ask: Compare units for 2020 and 2021 by tool group.
      reply: |
        units => show sum(units)
        Compare 2020 and 2021 => by year(hired_on) where hired_on during 2020 to 2021
        by tool group => by tool_group
    - ask: How many contracts came to over 500 in all?
      reply: |
        How many contracts => show count(distinct contract_no)
        came to over 500 in all => where sum(charge) > 500
    - ask: What percent of charges came from Mill, and how many tools went out?
      notes: branch = 'Mill'
      reply: |
        What percent of charges came from Mill => show share(sum(charge) if branch = 'Mill')
        how many tools went out => show sum(units)
- tables: |
    owner(id, name, town, joined_on date, kind 'private'|'farm')
    pet(id, owner_id -> owner, name, species 'cat'|'dog'|'horse', weight)
    clinic(id, name, city)
    vet(id, name, grade, works_at -> clinic, trained_at -> clinic)
    visit(id, pet_id -> pet, vet_id -> vet, seen_on date, paid_on date, fee, status 'done'|'missed')
    cover(id, owner_id -> owner, started_on date, ended_on date, monthly_price)
  turns:
    - ask: How many animals still have no weight recorded?
      reply: |
        How many animals => show count(pet)
        no weight recorded => where pet.weight is null
    - ask: What did we take in each town in 2021?
      reply: |
        What did we take => show sum(visit.fee)
        in each town => by owner.town
        in 2021 => when visit.seen_on during 2021
    - ask: List the name and weight of every horse, heaviest first.
      notes: pet.species = 'horse'
      reply: |
        name and weight => show pet.name, pet.weight
        every horse => where pet.species = 'horse'
        heaviest first => order pet.weight desc
    - ask: Which three vets were busiest from March to May 2020, not counting no-shows?
      reply: |
        three => top 3
        vets => show vet.name
        busiest => order count(visit) desc
        from March to May 2020 => when visit.seen_on from 2020-03 to 2020-05
        not counting no-shows => where visit.status <> 'missed'
    - ask: ok, and what if we forget about the farms?
      notes: owner.kind = 'farm'
      reply: |
        ok, and what if => nothing
        forget about the farms => where owner.kind <> 'farm'
    - ask: What proportion of appointments are missed, for each species?
      notes: visit.status = 'missed'
      reply: |
        proportion of appointments are missed => show share(count(visit) if visit.status = 'missed')
        for each species => by pet.species
    - ask: Which pets have never been seen?
      reply: |
        Which pets => show pet.name
        never been seen => where count(visit) = 0
    - ask: income from regulars, year by year
      notes: income is a figure; regular is a condition
      reply: |
        income => show income
        from regulars => where regular
        year by year => by year(visit.seen_on)
    - ask: Why did fees drop in June 2021, taking cats alone?
      notes: pet.species = 'cat'
      reply: |
        Why did drop => nothing
        fees => show sum(visit.fee)
        in June 2021 => when visit.seen_on during 2021-06
        taking cats alone => where pet.species = 'cat'
    - ask: 农场客户平均每人就诊几次？
      reply: |
        农场客户 => where owner.kind = 'farm'
        平均每人就诊几次 => show count(visit) / count(owner)
    - ask: How many vets trained in each city?
      reply: |
        How many vets => show count(vet)
        trained in each city => by vet.trained_at.city
    - ask: How much monthly cover was running at the end of 2020?
      reply: |
        How much monthly cover => show sum(cover.monthly_price)
        running at the end of 2020 => when cover active 2020
    - ask: policies given up last year
      reply: |
        policies => show count(cover)
        given up last year => when cover.ended_on during last year
    - ask: On average, how long do people take to pay, leaving aside the regulars?
      notes: regular is a condition
      reply: |
        On average, how long to pay => show avg(days(visit.seen_on, visit.paid_on))
        leaving aside the regulars => where not regular
    - ask: Which pets weigh more than the average?
      reply: |
        Which pets => show pet.name
        weigh more than the average => where pet.weight > avg(pet.weight)
    - ask: Who keeps a cat but no dog?
      notes: pet.species = 'cat'; pet.species = 'dog'
      reply: |
        Who => show owner.name
        keeps a cat => where count(pet if pet.species = 'cat') > 0
        but no dog => where count(pet if pet.species = 'dog') = 0
    - ask: What is the most common grade, and its average fee?
      reply: |
        grade => show vet.grade
        most common => order count(vet) desc top 1
        its average fee => show avg(visit.fee)
    - ask: Which towns have an owner and also a clinic?
      reply: SELECT town FROM owner INTERSECT SELECT city FROM clinic
    - ask: Who has the heaviest pet in each town?
      reply: |
        Who => show owner.name
        heaviest pet => order pet.weight desc top 1
        in each town => per owner.town
    - ask: How many owners have more than 2 pets?
      reply: |
        How many owners => show count(owner)
        have more than 2 pets => where count(pet) > 2
