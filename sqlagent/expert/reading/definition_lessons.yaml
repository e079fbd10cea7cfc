# What a small model is shown before it turns a team's definition into SQL, as earlier turns.
- tables: |
    owner(id, name, town, joined_on date, left_on date, email, kind 'private'|'farm')
    pet(id, owner_id -> owner, name, species 'cat'|'dog'|'horse', weight)
    visit(id, pet_id -> pet, seen_on date, paid_on date, fee, status 'done'|'missed')
  turns:
    - ask: "Fee income: what we charged, in pounds. No-shows are left out. Ask Finance before you quote it."
      reply: SELECT SUM(fee) FROM visit WHERE status <> 'missed'
    - ask: "Regular: A regular is a pet that has been in five times or more, not counting no-shows."
      reply: >-
        SELECT * FROM pet WHERE id IN (SELECT pet_id FROM visit WHERE status <> 'missed' GROUP BY pet_id
        HAVING COUNT(*) >= 5)
    - ask: "Miss rate: missed visits over all visits."
      reply: SELECT 100.0 * SUM(CASE WHEN status = 'missed' THEN 1 ELSE 0 END) / COUNT(*) FROM visit
    - ask: "The Coast: Hull and Whitby. It goes by where the owner lives."
      reply: SELECT * FROM owner WHERE town IN ('Hull', 'Whitby')
    - ask: "Book size: the number of owners who are still with us."
      reply: SELECT COUNT(*) FROM owner WHERE left_on IS NULL
    - ask: "Slow payer: Any visit settled more than 30 days later is a slow payer."
      reply: SELECT * FROM visit WHERE days(seen_on, paid_on) > 30
    - ask: "Spend per pet: fee income divided by the pets that we saw."
      notes: fee_income is SUM(visit.fee) WHERE visit.status <> 'missed'
      reply: SELECT SUM(fee) / COUNT(DISTINCT pet_id) FROM visit WHERE status <> 'missed'
    - ask: "Empty account: a farm with no animal on file"
      reply: SELECT * FROM owner WHERE kind = 'farm' AND id NOT IN (SELECT owner_id FROM pet)
