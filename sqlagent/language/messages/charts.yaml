unfit_no_rows:
  en: there are no rows
  zh: 没有数据行
unfit_no_numbers:
  en: it needs a column of numbers
  zh: 需要数值列
unfit_too_large:
  en: its numbers are too large to draw exactly
  zh: 数值太大，无法精确绘制
unfit_two_numbers:
  en: it needs two columns of numbers
  zh: 需要两个数值列
unfit_many_numbers:
  en: there are too many columns of numbers
  zh: 数值列太多
unfit_no_labels:
  en: it needs a column of labels
  zh: 需要标签列
unfit_no_series:
  en: it cannot be split into series
  zh: 无法按系列拆分
unfit_same_point:
  en: several rows would fall on one point
  zh: 多行数据会落在同一点上
unfit_one_row:
  en: it needs one row of numbers
  zh: 需要恰好一行数值
unfit_cut:
  en: only the first rows were read
  zh: 只读取了部分数据行
unfit_negative:
  en: some values are negative
  zh: 含有负值
unfit_all_zero:
  en: every value is zero
  zh: 所有值都为零
unfit_many_stages:
  en: there are too many stages
  zh: 阶段太多
unfit_two_labels:
  en: it needs two columns of labels
  zh: 需要两个标签列
unfit_many_labels:
  en: there are too many labels
  zh: 标签太多
unfit_no_stack:
  en: there is nothing to stack
  zh: 没有可堆叠的系列
unfit_mixed_units:
  en: its measures have different units
  zh: 各度量的单位不同
unfit_no_total:
  en: these values do not add up to a total
  zh: 这些值不能相加
chart_not_drawn:
  en: 'The {kind} chart was not drawn: {reason}.'
  zh: 无法绘制所要的图表（{kind}）：{reason}。
chart_left_out:
  en: 'Not drawn: {names}.'
  zh: 未绘制：{names}。
chart_other:
  en: Other ({count:,})
  zh: 其他（{count:,} 项）
chart_partial_period:
  en: '{period} may be incomplete.'
  zh: '{period} 可能不完整。'
chart_undated_rows:
  en: '{count:,} rows with no date are not drawn.'
  zh: '{count:,} 行没有日期，未绘制。'
chart_undated_row:
  en: A row with no date ({size}) is not drawn.
  zh: 1 行没有日期（{size}），未绘制。
chart_top:
  en: Top {shown} of {count:,} by {by}.
  zh: 共 {count:,} 项，图中为按{by}排列的前 {shown} 项。
chart_first:
  en: The first {shown} of {count:,}.
  zh: 共 {count:,} 项，图中为前 {shown} 项。
chart_rest:
  en: The rest add up to {rest}.
  zh: 其余合计 {rest}。
chart_other_is_rest:
  en: Other is the sum of the rest.
  zh: “其他”为其余各项之和。
chart_largest_series:
  en: The {shown} largest of {count:,} series.
  zh: 共 {count:,} 个系列，图中为最大的 {shown} 个。
chart_no_total:
  en: These values do not add up to a total.
  zh: 这些值不能相加。
chart_shares_of_rows:
  en: Shares are of the rows in this result.
  zh: 占比以本结果中的行为总体。
chart_of_first_stage:
  en: Percentages are of the first stage.
  zh: 百分比相对于第一个阶段。
chart_cut:
  en: Only the first {count:,} rows of the result were read.
  zh: 只读取了前 {count:,} 行。
chart_title:
  en: '{measures} by {labels}'
  zh: '{measures}（按{labels}）'
chart_and:
  en: ' and '
  zh: 、
chart_count:
  en: Count
  zh: 数量
chart_days:
  en: days
  zh: 天
chart_hours:
  en: hours
  zh: 小时
chart_minutes:
  en: minutes
  zh: 分钟
chart_seconds:
  en: seconds
  zh: 秒
chart_lacking:
  en: 'Rows not drawn for lack of a value: {count:,}.'
  zh: '{count:,} 行缺少数值，未绘制。'
chart_incomplete_mark:
  en: ' (incomplete)'
  zh: （不完整）
no_value:
  en: (no value)
  zh: （无值）
blank_value:
  en: (blank)
  zh: （空白）
