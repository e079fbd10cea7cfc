write_request:
  en: Sorry, I only read data, so nothing was changed. I can show you the rows that it would affect.
  zh: 抱歉，我只能读取数据，没有做任何修改。我可以帮你查出会受影响的记录。
off_topic:
  en: Sorry, I can only help with this database. Ask me about its tables, such as {tables}.
  zh: 抱歉，我只能回答与这个数据库有关的问题。你可以问这些表：{tables}。
unanswerable:
  en: The data cannot answer that.
  zh: 现有数据无法回答这个问题。
no_data_on:
  en: I found no data on “{subject}”. If it has another name here, use that.
  zh: 没有找到关于“{subject}”的数据。如果它在这里另有名称，请用那个名称。
what_there_is:
  en: "{lacking} What there is: {there}."
  zh: "{lacking}现有的数据：{there}。"
too_vague:
  en: What should I look at, and by which measure?
  zh: 你想看哪些数据，按什么指标？
how_many:
  en: How many {things} are there?
  zh: "{things} 有多少？"
job_not_run:
  en: This is a request for “{intent}”, which may run queries, so nothing was done. Ask again and let them run.
  zh: 这个请求（{intent}）可能需要执行查询，因此没有处理。请允许执行后再试。
with_source:
  en: "{text} (Source: {sources}.)"
  zh: "{text}（来源：{sources}）"
tables:
  en: "The database has {tables}: {names}."
  zh: 共有 {tables}：{names}。
table_count:
  en: "{count:,} table{s}"
  zh: "{count:,} 张表"
view_count:
  en: " and {count:,} view{s}"
  zh: 和 {count:,} 个视图
what_to_ask:
  en: " Ask for a figure, a list, a dashboard or a report, or paste SQL to run, fix or explain."
  zh: 你可以查询数据、生成看板或报告，也可以粘贴 SQL 来运行、修复或解释。
for_example:
  en: " For example: {questions}"
  zh: 例如：{questions}
columns:
  en: "{table} has {count} column{s}: {names}."
  zh: "{table} 有 {count} 个字段：{names}。"
primary_key:
  en: Its primary key is {key}.
  zh: 主键是 {key}。
kept_in:
  en: It is in {names}.
  zh: 在 {names}。
no_join:
  en: No known key joins them.
  zh: 没有已知的关联键。
join_on:
  en: Join on {joins}.
  zh: 关联条件：{joins}。
code_means:
  en: "{column} {code} means {meaning}"
  zh: "{column} {code} 表示 {meaning}"
