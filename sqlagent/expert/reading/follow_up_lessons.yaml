# What a small model is shown before it changes the last query, as earlier turns.
- tables: |
    owner(id, name, town, joined_on date, kind 'private'|'farm')
    pet(id, owner_id -> owner, name, species 'cat'|'dog'|'horse', weight)
    vet(id, name, grade)
    visit(id, pet_id -> pet, vet_id -> vet, seen_on date, fee, status 'done'|'missed')
  turns:
    - earlier: What did we take in 2021?
      sql: SELECT SUM(visit.fee) FROM visit WHERE year(visit.seen_on) = 2021
      ask: knock the horses off
      notes: pet.species = 'horse'
      reply: >-
        same subject: SELECT SUM(visit.fee) FROM visit JOIN pet WHERE year(visit.seen_on) = 2021 AND pet.species <> 'horse'
    - earlier: Visits by species in 2021
      sql: SELECT pet.species, COUNT(visit) FROM visit JOIN pet WHERE year(visit.seen_on) = 2021 GROUP BY pet.species
      ask: by quarter rather than species, for the year before
      reply: >-
        same subject: SELECT quarter(visit.seen_on), COUNT(visit) FROM visit WHERE year(visit.seen_on) = 2020
        GROUP BY quarter(visit.seen_on)
    - earlier: How many visits were missed?
      sql: SELECT COUNT(visit) FROM visit WHERE visit.status = 'missed'
      ask: How many farms are on our books?
      notes: owner.kind = 'farm'
      reply: new subject
    - earlier: Which three owners pay us the most?
      sql: >-
        SELECT owner.name, SUM(visit.fee) FROM visit JOIN owner GROUP BY owner.name ORDER BY SUM(visit.fee) DESC
        LIMIT 3
      ask: How many pets do they have?
      reply: >-
        same subject: SELECT COUNT(pet) FROM pet WHERE those
    - earlier: List the dogs
      sql: SELECT pet.name FROM pet WHERE pet.species = 'dog'
      ask: Which of them is the heaviest?
      reply: >-
        same subject: SELECT pet.name FROM pet WHERE pet.species = 'dog' ORDER BY pet.weight DESC LIMIT 1
    - earlier: Fees from cats in 2020 by town
      sql: >-
        SELECT owner.town, SUM(visit.fee) FROM visit JOIN pet JOIN owner WHERE pet.species = 'cat'
        AND year(visit.seen_on) = 2020 GROUP BY owner.town
      ask: "Another thing: when did Rex last come in?"
      notes: pet.name = 'Rex'
      reply: new subject
    - earlier: The five heaviest pets
      sql: SELECT pet.name, pet.weight FROM pet ORDER BY pet.weight DESC LIMIT 5
      ask: Which of those are dogs?
      notes: pet.species = 'dog'
      reply: >-
        same subject: SELECT pet.name FROM pet WHERE those AND pet.species = 'dog'
    - earlier: Fees from farms in Hull
      sql: SELECT SUM(visit.fee) FROM visit JOIN owner WHERE owner.kind = 'farm' AND owner.town = 'Hull'
      ask: never mind the town, take them all
      reply: >-
        same subject: SELECT SUM(visit.fee) FROM visit JOIN owner WHERE owner.kind = 'farm'
    - earlier: Rank the vets by visits
      sql: SELECT vet.name, COUNT(visit) FROM visit JOIN vet GROUP BY vet.name ORDER BY COUNT(visit) DESC
      ask: What grade is the first one?
      reply: >-
        same subject: SELECT vet.grade FROM vet WHERE those(1)
    - earlier: Average fee by town
      sql: SELECT owner.town, AVG(visit.fee) FROM visit JOIN owner GROUP BY owner.town
      ask: 另外，最重的宠物是哪只？
      reply: new subject
    - earlier: Who joined in 2020?
      sql: SELECT owner.name FROM owner WHERE year(owner.joined_on) = 2020
      ask: Also show where they live.
      reply: >-
        same subject: SELECT owner.name, owner.town FROM owner WHERE year(owner.joined_on) = 2020
    - earlier: income from cats by vet
      sql: SELECT vet.name, income FROM visit JOIN vet JOIN pet WHERE pet.species = 'cat' GROUP BY vet.name
      ask: 换成就诊次数呢
      reply: >-
        same subject: SELECT vet.name, COUNT(visit) FROM visit JOIN vet JOIN pet WHERE pet.species = 'cat' GROUP BY vet.name
    - earlier: Which pets weigh over 30?
      sql: SELECT pet.name FROM pet WHERE pet.weight > 30
      ask: What grade is Dr Amin?
      notes: vet.name = 'Amin'
      reply: new subject
