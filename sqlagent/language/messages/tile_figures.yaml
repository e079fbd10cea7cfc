# A headline figure.
headline_against:
  en: vs {period} ({figure})
  zh: 对比 {period}（{figure}）
headline_against_target:
  en: vs target ({figure})
  zh: 对比目标（{figure}）
headline_dated_by:
  en: "{period}, by {date}"
  zh: "{period}，按 {date}"
headline_target:
  en: "Target: {figure}"
  zh: 目标：{figure}
headline_reached:
  en: "{share} of target ({figure}) so far"
  zh: 目前已达目标（{figure}）的 {share}
headline_all_time:
  en: "All time: {figure}"
  zh: 全部时间：{figure}
headline_latest:
  en: "Latest: {figure}"
  zh: 最新：{figure}
headline_whole_period:
  en: "Whole period: {figure}"
  zh: 整个期间：{figure}
headline_change_good:
  en: A change for the better.
  zh: 向好的变化。
headline_change_bad:
  en: A change for the worse.
  zh: 不利的变化。
headline_target_good:
  en: Better than the target.
  zh: 优于目标。
headline_target_bad:
  en: Worse than the target.
  zh: 差于目标。

# Lines on a trend.
line_last_year:
  en: A year earlier
  zh: 上年同期
line_average:
  en: "{count}-{unit} average"
  zh: "{count} {unit}移动平均"
line_sum:
  en: "{count}-{unit} total"
  zh: "{count} {unit}滚动合计"
line_day: {en: day, zh: 天}
line_week: {en: week, zh: 周}
line_month: {en: month, zh: 个月}
line_quarter: {en: quarter, zh: 个季度}
line_year: {en: year, zh: 年}
no_overlay:
  en: "Last year is not drawn: {reason}."
  zh: 未绘制上年同期：{reason}。
no_rolling:
  en: "The rolling line is not drawn: {reason}."
  zh: 未绘制滚动线：{reason}。
no_target:
  en: "The target is not shown: {reason}."
  zh: 未显示目标：{reason}。
line_needs_trend:
  en: it needs a line, area or bar chart of one figure over two or more periods
  zh: 它需要一个数值在两个或更多期间上的折线图、面积图或柱状图
line_own_days:
  en: the tile picks its days by a condition, so no earlier ones can be read
  zh: 图块用条件限定了日期，因此无法读取更早的数据
line_depends_on_period:
  en: its figures change with the period, as a share or a running total does
  zh: 它的数值随期间而变，如占比或累计值
line_no_earlier_rows:
  en: the data does not reach back far enough
  zh: 没有足够早的数据

# Targets.
target_name:
  en: Target
  zh: 目标
target_needs_figure:
  en: it needs one figure, as a headline, a line or bars
  zh: 它需要单个数值的指标卡、折线图或柱状图
target_shape:
  en: its query must give one number or, for a chart, one row of a label and a number for each point
  zh: 它的查询须给出一个数值；对图表也可以每个点一行，含一个标签和一个数值
target_empty:
  en: its query has no figure for what the tile shows
  zh: 它的查询没有与图块对应的数值
target_other_periods:
  en: its rows are not for periods of the same length as the chart's
  zh: 它的期间长度与图表的不同
target_failed:
  en: The target's query failed. {why}
  zh: 目标的查询失败了。{why}
target_doubted:
  en: "Of the target: {why}"
  zh: 关于目标：{why}
target_unfiltered:
  en: The target is not filtered by {name}.
  zh: 目标未按{name}筛选。
target_own_period:
  en: The target is for {period}, whatever the date filter says.
  zh: 目标对应 {period}，不随日期筛选变化。
target_own_days:
  en: The tile picks its days by a condition, which the target does not follow.
  zh: 图块用条件限定了日期，而目标不受该条件限制。
target_not_split:
  en: The target is one total, which is not split as the chart is.
  zh: 目标是一个总数，未按图表的方式拆分。
target_cut:
  en: The target is set by {unit}, and this period has only a part of one.
  zh: 目标按{unit}设定，而当前期间只包含其中一部分。
target_only_for:
  en: The target covers only {period}, and the figure has other days too.
  zh: 目标只覆盖 {period}，而数值还包含其他日期。
target_no_period:
  en: The latest period cannot be shown, so the figure is not of the target's period.
  zh: 无法显示最近的期间，因此数值与目标的期间不同。
target_fixed:
  en: The target is fixed, and does not follow the filters.
  zh: 目标是固定值，不随筛选变化。

board_week_of:
  en: the week of {day}
  zh: "{day} 起的一周"
board_overview_title:
  en: "{figure} overview"
  zh: "{figure} 概览"

# The days of the data.
tile_data_ends:
  en: No rows in this period. The data ends on {last}.
  zh: 这个期间没有数据。数据截至 {last}。
tile_data_starts:
  en: No rows in this period. The data starts on {first}.
  zh: 这个期间没有数据。数据始于 {first}。
tile_data_runs:
  en: No rows match. The data runs from {first} to {last}.
  zh: 没有匹配的数据。数据从 {first} 到 {last}。
tile_no_rows:
  en: No rows match.
  zh: 没有匹配的数据。
tile_no_result:
  en: This tile has no result.
  zh: 这个图块没有结果。
tile_history:
  en: It starts before the date filter, and covers {period}.
  zh: 它的起点早于日期筛选，涵盖 {period}。
tile_filter_starts:
  en: "{period} is incomplete: the filter starts on {day}."
  zh: "{period} 不完整：筛选始于 {day}。"
tile_filter_ends:
  en: "{period} is incomplete: the filter ends on {day}."
  zh: "{period} 不完整：筛选截至 {day}。"
tile_starts_late:
  en: "{period} is incomplete: the data starts on {day}."
  zh: "{period} 不完整：数据始于 {day}。"
tile_ends_early:
  en: "{period} is incomplete: the data ends on {day}."
  zh: "{period} 不完整：数据截至 {day}。"
