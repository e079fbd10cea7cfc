# What a goal did not get.
board_unused:
  en: "No tile or filter was found for: {words}."
  zh: 没有对应的图块或筛选：{words}。
board_words_are_name:
  en: In the title, “{words}” is only a name. No figure or filter was chosen by it.
  zh: 标题中的“{words}”只是名称，没有据此选择指标或筛选。
board_value_is_name:
  en: The page covers every {column}. “{word}” was read as part of its name, and not as one {column}.
  zh: 本页包含所有 {column}。“{word}”被视为页面名称的一部分，而不是某个 {column}。
board_left_out:
  en: "“{name}” is left out: {reason}."
  zh: 已略去“{name}”：{reason}。
board_query_failed:
  en: its query failed
  zh: 它的查询失败了
board_no_rows_for:
  en: "{figure}, as it is defined, has no rows for {values}"
  zh: 按照定义，{figure}不含{values}的数据
board_no_groups:
  en: it gives no two groups to compare
  zh: 它没有两个可以比较的分组
board_cannot_split:
  en: its rows do not each belong to one {split}
  zh: 它的每一行并不只属于一个{split}
board_cannot_narrow:
  en: its rows do not each belong to one row of {table}, so “{scope}” cannot be applied to it
  zh: 它的每一行并不只对应 {table} 的一行，因此无法对它应用“{scope}”
board_nothing_to_rank:
  en: the goal names nothing to rank
  zh: 目标中没有说明要给什么排名
board_unsound:
  en: "Left out, for want of a sound answer: {questions}"
  zh: 因没有可靠的答案而略去：{questions}
board_unscoped:
  en: "Left out, since “{scopes}” could not be applied to them: {questions}"
  zh: 因无法应用“{scopes}”而略去：{questions}
board_no_query:
  en: "Left out, since it has no answered query: “{question}”"
  zh: 因没有成功运行的查询而略去：“{question}”
board_no_model:
  en: No model was available, so code alone made this dashboard. {error}
  zh: 没有可用的模型，因此这个看板完全由代码生成。{error}
board_no_data:
  en: "There is nothing to show: the tables have no rows. Load data into the database first."
  zh: 没有可显示的内容：表中没有数据。请先向数据库导入数据。

# Filters.
board_not_filtered:
  en: "Not filtered by {name}: {reason}."
  zh: 未按{name}筛选：{reason}。
board_broken_filter:
  en: "The filter {name} cannot be used: {reason}."
  zh: 无法使用筛选 {name}：{reason}。
board_unread_values:
  en: The values of {column} could not be read. {error}
  zh: 无法读取 {column} 的取值。{error}
board_no_such_value:
  en: No {name} is {value!r}.
  zh: "{name} 中没有 {value!r}。"
board_near_value:
  en: " Did you mean {value!r}?"
  zh: 是不是 {value!r}？

# The summary.
board_figure:
  en: "{title}: {figure}."
  zh: "{title}：{figure}。"
board_figure_moved:
  en: "{title}: {figure}, {moved}."
  zh: "{title}：{figure}，{moved}。"
board_of_period:
  en: "{title}, {period}"
  zh: "{title}（{period}）"
board_all_time:
  en: All time
  zh: 全部时间
board_up:
  en: up {size} on {period}
  zh: 较 {period} 上升 {size}
board_down:
  en: down {size} on {period}
  zh: 较 {period} 下降 {size}
board_flat:
  en: level with {period}
  zh: 较 {period} 持平
board_points:
  en: "{size} points"
  zh: "{size} 个百分点"
board_days:
  en: "{first} – {last}"
  zh: "{first} 至 {last}"
board_highest:
  en: "{title}: {who} is highest, at {figure}."
  zh: “{title}”中 {who} 最高，为 {figure}。
board_peak:
  en: The peak of the trend is {who}, at {figure}.
  zh: 趋势的最高点在 {who}，为 {figure}。
board_leader:
  en: By {split}, {who} leads with {figure}.
  zh: 按 {split} 看，{who} 最高，为 {figure}。

# Edits in words.
board_edit_unread:
  en: The edit was not understood. Try "move the revenue chart to the top" or "remove tile 3".
  zh: 无法理解这条修改。可以试试“把销售额移到最上面”或“删除第三个”。
board_no_tile:
  en: "No tile is {words!r}. Name one of: {titles}."
  zh: 没有叫“{words}”的图块。请从中指定一个：{titles}。
board_several_tiles:
  en: "Several tiles could be {words!r}. Name one by its title or number: {titles}."
  zh: “{words}”可能指多个图块。请用标题或序号指定一个：{titles}。
board_unchanged:
  en: The dashboard is unchanged. {reason}
  zh: 看板没有改变。{reason}
board_words_unread:
  en: "These words could not be read: {words}. Say it in another way."
  zh: 无法理解这些词：{words}。请换一种说法。
board_no_filter:
  en: None of its filters can do “{words}”. Name a tile to change, or put it in the goal of a new dashboard.
  zh: 没有筛选能做到“{words}”。请指定要修改的图块，或把它写进新看板的目标。
board_several_filters:
  en: "Several filters could take “{words}”: {names}. Set one by its name."
  zh: 有多个筛选可以设为“{words}”：{names}。请按名称设置其中一个。
board_change_failed:
  en: The change to “{title}” gave no query that ran. {why}
  zh: 对“{title}”的修改没有得到能运行的查询。{why}
board_change_doubted:
  en: The change to “{title}” is in doubt. {why}
  zh: 对“{title}”的修改存疑。{why}
board_change_is_new:
  en: That is another question, and no change to “{title}”. Say "add …" or "replace … with …".
  zh: 这是另一个问题，而不是对“{title}”的修改。请说“添加……”或“把……替换为……”。
board_change_is_none:
  en: The words changed nothing in “{title}”. Say it in another way.
  zh: 这句话没有改变“{title}”。请换一种说法。
