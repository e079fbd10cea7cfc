# Doubts about a capable model's query. They quote names and the question, and never a stored value.
column_unused:
  en: The question seems to name {column}, but the query does not use it.
  zh: 问题似乎提到了 {column}，但查询没有用到它。
namesake_used:
  en: The question seems to mean {meant}, but the query uses {taken}.
  zh: 问题指的似乎是 {meant}，但查询用的是 {taken}。
wanted_not_shown:
  en: The question seems to ask for “{said}”, but the answer does not show it.
  zh: 问题似乎要求“{said}”，但结果中没有显示。
id_for_name:
  en: The answer shows the id {id}, where {name} may be meant.
  zh: 结果显示的是编号 {id}，而问题要的可能是 {name}。
shows_the_given:
  en: The answer only shows {column}, which the query's own condition sets to one value.
  zh: 结果只显示了 {column}，而它的值已由查询条件给定。
shown_twice:
  en: The answer shows {column} more than once, where different columns may be meant.
  zh: 结果多次显示了 {column}，而问题要的可能是不同的列。
group_not_shown:
  en: The query groups by {column}, but the answer does not show which group each row is of.
  zh: 查询按 {column} 分组，但结果没有显示每行属于哪一组。
counts_rows_not_values:
  en: The query counts rows, and some of them have the same {column}. The question seems to ask for its different values.
  zh: 查询统计的是行数，其中有些行的 {column} 相同。问题要的似乎是它有多少个不同的值。
divided_by_itself:
  en: The query divides a figure by itself, which gives the same in every row.
  zh: 查询把一个数除以它自己，每一行的结果都相同。
part_of_period:
  en: The question says “{said}”, but the conditions on {column} keep only a part of that period.
  zh: 问题说的是“{said}”，但 {column} 上的条件只保留了这段时间的一部分。
rows_for_a_count:
  en: The question asks for one number, but the answer has several rows.
  zh: 问题要的是一个数，但结果有多行。
rows_for_an_extreme:
  en: The question asks for a highest or lowest, but the query sorts the rows and keeps them all.
  zh: 问题要的是最高或最低的一项，但查询排序后保留了所有行。
denied_in_finer_table:
  en: >-
    What is listed can have several rows of {table}. It is kept if any one of them passes the test on {column}, even
    where another has the value that was ruled out. If those with no such row are meant, use NOT EXISTS.
  zh: >-
    列出的每一项可能对应 {table} 的多行。只要其中一行通过对 {column} 的判断就会保留，即使另一行含有要排除的值。如果要的是完全没有这种行的项，请用 NOT EXISTS。
equal_for_a_range:
  en: The question gives {number} as a bound, but the query only tests whether a value equals it.
  zh: 问题把 {number} 作为界限，但查询只判断是否等于它。
pattern_for_a_value:
  en: “{said}” matches a whole value of {column}, but the query's LIKE also matches other values.
  zh: “{said}”对应 {column} 中的一个完整值，但查询的 LIKE 还匹配了其他值。
first_of_several:
  en: A subquery gives several values, and the comparison takes only the first. Use IN, or an aggregate.
  zh: 子查询返回了多个值，而比较只用了第一个。请用 IN 或聚合函数。
chained_equalities:
  en: The query has a test of the form a = b = c, which compares c with true or false. Write a = b AND b = c.
  zh: 查询中有 a = b = c 形式的条件，它把 c 与真假值比较。请写成 a = b AND b = c。
empty_intersection:
  en: The query uses INTERSECT and finds no rows. That may be true, but check that both sides list the same kind of thing.
  zh: 查询用了 INTERSECT，没有找到任何行。这可能属实，但请检查两边列出的是否是同一类对象。
empty_comparison:
  en: The query compares with a subquery and finds no rows. That may be true, but check what the subquery gives.
  zh: 查询与子查询做比较，没有找到任何行。这可能属实，但请检查子查询的结果。
repeats_for_distinct:
  en: The question asks for different values, but the answer has the same row more than once.
  zh: 问题要的是不同的值，但结果中有重复的行。
repeated_rows:
  en: The answer lists the same row of {table} more than once. If each is meant once, use DISTINCT or EXISTS.
  zh: 结果多次列出了 {table} 的同一行。如果每项只需一次，请用 DISTINCT 或 EXISTS。
idle_join:
  en: The query joins {table} and uses none of its columns, yet the join drops or repeats rows.
  zh: 查询连接了 {table}，却没有用到它的任何列，而这个连接使行减少或重复。
