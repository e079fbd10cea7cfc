# What joins the parts of a sentence.
between_sentences:
  en: " "
  zh: ""
between_facts:
  en: ", "
  zh: ，
between_items:
  en: ", "
  zh: 、
between_entries:
  en: "; "
  zh: ；
and_last:
  en: "{items} and {last}"
  zh: "{items}和{last}"
and_more:
  en: "{items} and {count:,} more"
  zh: "{items}及另外 {count:,} 项"
with_aside:
  en: "{text} ({detail})"
  zh: "{text}（{detail}）"
full_stop:
  en: "{text}."
  zh: "{text}。"

# No rows, or not all of them.
answer_failed:
  en: No answer. {why}
  zh: 未能回答。{why}
answer_refused:
  en: Refused. {why}
  zh: 已拒绝。{why}
answer_not_run:
  en: The query was checked, and not run.
  zh: 查询已检查，未执行。
answer_no_rows:
  en: No rows match.
  zh: 没有符合条件的记录。
answer_cut:
  en: The result is cut at row {count:,}; there are more.
  zh: 仅显示前 {count:,} 行，还有更多。
answer_beginning:
  en: It begins with {items}.
  zh: 最前面是{items}。

# Figures and lists.
answer_figure:
  en: "{figure}: {value}"
  zh: "{figure}：{value}"
answer_bare_figure:
  en: "{value}."
  zh: 结果为 {value}。
answer_scoped:
  en: "{figures}, {scope}."
  zh: "{figures}（{scope}）。"
answer_list:
  en: "{counted}: {items}."
  zh: 共 {counted}：{items}。
answer_things:
  en: "{count:,} {things}"
  zh: "{count:,} 个{things}"
answer_rows:
  en: "{count:,} rows"
  zh: "{count:,} 行"
answer_range:
  en: "{count:,} rows, with {figure} from {low} to {high}."
  zh: 共 {count:,} 行，{figure}在 {low} 到 {high} 之间。
answer_blank_group:
  en: the group with no {column}
  zh: "{column}为空的一组"
answer_blank_label:
  en: no {column}
  zh: "{column}为空"

# Who has the most or the least.
answer_highest:
  en: the highest {figure}
  zh: "{figure}最高"
answer_lowest:
  en: the lowest {figure}
  zh: "{figure}最低"
answer_most:
  en: the most {figure}
  zh: "{figure}最多"
answer_fewest:
  en: the fewest {figure}
  zh: "{figure}最少"
answer_leader:
  en: "{who} has {most}: {value}"
  zh: "{who}的{most}：{value}"
answer_tie:
  en: "{who} tie for {most}: {value}"
  zh: "{who}并列，{most}：{value}"
answer_each:
  en: "{value} each"
  zh: 各 {value}
answer_of_whole:
  en: "{value} of {whole} in all"
  zh: "{value}，总计 {whole}"
answer_then:
  en: "{lead}, followed by {others}."
  zh: "{lead}；其次是{others}。"
answer_and_then:
  en: ", then "
  zh: ，然后是
answer_tied_at:
  en: tied at {value}
  zh: 并列，各 {value}
answer_at_least_more:
  en: at least {count:,} more
  zh: 另外至少 {count:,} 项
answer_all_equal:
  en: "All {count:,} have the same {figure}: {value}."
  zh: 全部 {count:,} 项的{figure}相同，均为 {value}。
answer_among:
  en: Of those that match, {sentence}
  zh: 在符合条件的结果中，{sentence}
answer_best_of_each:
  en: "{most} for each {group}: {entries}."
  zh: 每个{group}中{most}的是：{entries}。
answer_best_in:
  en: "{group}, {who}"
  zh: "{group}，{who}"
answer_other_groups:
  en: and so on
  zh: 等等
answer_ties_cut:
  en: The limit cuts off a tie in at least one group.
  zh: 至少有一组的并列项因数量限制未显示。

# Over time.
answer_went:
  en: "{figure} went from {first} to {last}"
  zh: "{figure}从 {first}变为 {last}"
answer_peaked:
  en: "{went}, with a peak of {peak}."
  zh: "{went}，最高为 {peak}。"
answer_ends_on_peak:
  en: "{went}, which is the peak."
  zh: "{went}，最后一期最高。"
answer_starts_on_peak:
  en: "{went}, with the peak at the start."
  zh: "{went}，第一期最高。"
answer_level:
  en: "{figure} stayed at {value} from {start} to {end}."
  zh: 从{start}到{end}，{figure}一直是 {value}。
answer_ends_at:
  en: "{figure} ends at {last}."
  zh: "{figure}最终为 {last}。"
answer_only_point:
  en: "{figure} was {last}."
  zh: "{figure}为 {last}。"
answer_undated:
  en: This leaves out what has no date.
  zh: 其中不含没有日期的记录。
answer_latest:
  en: In the latest period, {period}, {most} is that of {who}.
  zh: 最近一期（{period}）{most}的是{who}。
