version: 1

fiscal_year: {starts: April, named_for: start}

tables:
  stock.copies: {description: one row per copy, draft: true}

joins:
  - {from: loans.branch_id, to: branches.id}
  - from: [loans.isbn, loans.copy]
    to: [stock.copies.isbn, stock.copies.number]

metrics:
  - name: copies
    table: titles
    sql: SUM(copies)
    variants:
      - {table: stock.copies, sql: COUNT(*), where: lost = 0}
