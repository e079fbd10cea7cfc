# What a small model is shown before it says what kind of request it has, as earlier turns.
- tables: |
    hire(contract_no, hired_on date, hirer, branch 'Quay'|'Mill'|'Heath', tool, tool_group, units, charge, margin)
  turns:
    - {ask: "Report the takings of each shop for May", reply: query}
    - {ask: "Set me up a page of charts to keep an eye on the branches", reply: dashboard}
    - {ask: "How much do we pay in rent for the Quay?", reply: "missing: rent"}
    - {ask: "Are those any good?", reply: unclear}
    - {ask: "What does tool_group mean?", reply: schema}
    - {ask: "Contract 12 was entered twice, can you take one out?", reply: change}
    - {ask: "哪个网点最赚钱？", reply: query}
    - {ask: "How do I sharpen a chisel?", reply: chat}
    - {ask: "Write a page on how the Mill did last year", reply: report}
    - {ask: "工具的故障率是多少？", reply: "missing: 故障"}
- tables: |
    owner(id, name, town, joined_on date, kind 'private'|'farm')
    pet(id, owner_id -> owner, name, species 'cat'|'dog'|'horse', weight)
    visit(id, pet_id -> pet, seen_on date, fee, status 'done'|'missed')
  turns:
    - {ask: "Why were fees lower in June than in May?", reply: report}
    - {ask: "How many clients skipped an appointment?", reply: query}
    - {ask: "Which medicines do we prescribe most?", reply: "missing: medicines"}
    - {ask: "Where is the address kept, and how are pets linked to visits?", reply: schema}
    - {ask: "give me the usual ones", reply: unclear}
    - {ask: "Put every fee up by 5", reply: change}
    - {ask: "讲个笑话吧", reply: chat}
    - {ask: "What did each town bring in?", reply: query}
    - {ask: "How many minutes does a visit last on average?", reply: "missing: length of a visit"}
