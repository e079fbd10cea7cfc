# Every part of format version 1. Never edit this folder: later releases must still read it whole.
version: 1

profile:
  role: librarian's analyst
  goal: answer questions about loans
  constraints: [Never list borrowers' addresses.]

tables:
  branches: one row per building
  loans:
    description: one row per borrowed copy
    synonyms: [checkouts, 借阅]
    columns:
      due_on: the last day without a fine
      fine_pence:
        description: charged on return
        label: fine
        synonyms: [penalty]
        unit: pence
      state:
        codes: {1: out, 2: returned, 7: waived}

metrics:
  - name: fines
    synonyms: [penalties]
    description: fines that were not waived
    table: loans
    sql: SUM(loans.fine_pence) / 100.0
    where: loans.state <> 7
    unit: GBP

filters:
  - name: on loan
    synonyms: [borrowed]
    description: not yet returned
    table: loans
    sql: loans.state = 1

examples:
  - question: How many loans are there?
    sql: SELECT COUNT(*) AS loans FROM loans
