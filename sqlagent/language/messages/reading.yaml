prose_read:
  en: The model took “{name}” to mean {sql}. Check that against its definition, or give the term's SQL in a YAML file.
  zh: 模型把“{name}”理解为 {sql}。请对照它的定义核对，或在 YAML 文件中写出该术语的 SQL。
prose_read_twice:
  en: The model took “{name}” to mean {sql}. A second reading of its definition gave the same figure.
  zh: 模型把“{name}”理解为 {sql}。再次解读其定义得到了相同的数字。
prose_unread:
  en: This definition could not be turned into SQL, so check the query against it. {definition}
  zh: 无法把这个定义转成 SQL，请对照它核对查询。{definition}
unused:
  en: The query does not use “{said}”.
  zh: 查询没有用到“{said}”。
readings_differ:
  en: "The question was also read in another way, which gives other rows: {reading}."
  zh: 这个问题还有另一种理解，结果不同：{reading}。
first_was_faulty:
  en: The model's first query was faulty, and nothing confirms its second.
  zh: 模型的第一个查询有误，第二个查询也没有得到印证。
was_unsure:
  en: The model was unsure of its query, and nothing confirms it.
  zh: 模型对这个查询没有把握，也没有得到印证。
may_mean_none:
  en: >-
    A row of {parent} can have several rows of {child}. It is kept if any one of them passes, even where another has
    the value that was ruled out. To leave those out too, ask for the ones that have none.
  zh: "{parent} 的一行可以对应 {child} 的多行。只要其中一行符合条件就会保留，即使另一行是要排除的值。如需一并排除，请问“完全没有”该值的记录。"
summed_not_counted:
  en: The model counted the rows of {column}. Every row has one, so it was added up instead.
  zh: 模型统计了 {column} 的行数。由于每一行都有该值，已改为求和。
within_not_since:
  en: The model kept all rows from the start of “{period}” on. Only those within it were counted.
  zh: 模型保留了“{period}”开始之后的所有记录，这里只统计了该期间内的记录。
quarter_not_month:
  en: The model kept only January. All of {period} was counted.
  zh: 模型只保留了一月的记录，这里统计的是整个 {period}。
summed_by_finer_rows:
  en: The model added up {column} whole. “{name}” was added up from the rows of {table} instead.
  zh: 模型对 {column} 整笔求和，这里改为按 {table} 的记录汇总“{name}”。
regrouped:
  en: The model grouped by another column. The rows were grouped by “{said}”, which the question names.
  zh: 模型按另一列分组，这里改为按问题提到的“{said}”分组。
in_force_then:
  en: The model kept only the rows that have not ended by now. Those that still ran on {day} were counted instead.
  zh: 模型只保留了至今尚未结束的记录，这里改为统计在 {day} 仍然有效的记录。
linked_by_key:
  en: The model linked the tables by {written}. They were linked by the key {key} instead.
  zh: 模型用 {written} 关联这两张表，这里改用了外键 {key}。
either_bound:
  en: No value is within both bounds of the model's query, so the rows that pass either one were kept.
  zh: 没有任何值能同时满足模型给出的两个界限，因此保留了满足其中任意一个的记录。
ranked_by_total:
  en: The model ranked single rows of {table} by {column}. The totals were ranked instead.
  zh: 模型按 {column} 对 {table} 的单行排序，这里改为按合计排序。
may_be_missing:
  en: The model also thought that the data may have nothing on “{subject}”. Check that the query reads what you meant.
  zh: 模型也认为数据中可能没有“{subject}”。请核对查询读取的是否是你要的内容。
like_a_metric:
  en: This adds up all rows. Your metric “{name}” only counts those where {condition}. If you meant that, ask for it by name.
  zh: 这里合计了所有行。指标“{name}”只统计满足 {condition} 的行。如果你指的是它，请用它的名称提问。
which_one:
  en: That could mean more than one thing. Which do you mean?
  zh: 这可能有多种含义。你指的是哪一个？
confirmed_differs:
  en: The confirmed query for this question does not compute “{name}” as it is defined. Correct or forget one of them.
  zh: 这个问题已确认的查询与“{name}”的定义不一致。请更正或删除其中之一。
