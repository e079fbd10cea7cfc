# A tile's totals.
table_total:
  en: Total
  zh: 合计
table_total_of_all:
  en: Total, including rows not shown
  zh: 合计（含未显示的行）
table_total_once:
  en: Total, each counted once
  zh: 合计（不重复计算）
table_total_with_columns:
  en: Total, including columns not shown
  zh: 合计（含未显示的列）
table_overlap:
  en: "{names}: the groups overlap, so they do not add up to the total."
  zh: "{names}：各组有重叠，相加不等于合计。"
table_closing:
  en: "{names}: a total over time is the closing balance."
  zh: "{names}：跨期的合计是期末余额。"
table_not_added:
  en: "{names}: a total is computed from all its data, not added up."
  zh: "{names}：合计由全部数据算出，不是各行相加。"
table_not_over_time:
  en: "{names}: there is no total over time."
  zh: "{names}：没有跨期的合计。"
table_mixed_units:
  en: "{names}: there is no total across currencies or units."
  zh: "{names}：不同币种或单位不作合计。"
table_total_failed:
  en: The totals could not be computed. {error}
  zh: 无法计算合计。{error}
table_first_rows:
  en: The first {shown:,} of {count:,} rows.
  zh: 共 {count:,} 行，显示前 {shown:,} 行。
table_first_rows_of_more:
  en: The first {shown:,} of more than {count:,} rows.
  zh: 超过 {count:,} 行，显示前 {shown:,} 行。

# A pivot.
pivot_figure:
  en: Figure
  zh: 指标
pivot_first_columns:
  en: The first {shown:,} of {count:,} columns.
  zh: 共 {count:,} 列，显示前 {shown:,} 列。
pivot_truncated:
  en: Only the first {count:,} rows of the result were read, so an empty cell may have a value.
  zh: 只读取了结果的前 {count:,} 行，空白的单元格也可能有值。
pivot_not_drawn:
  en: "Shown as a plain table: {reason}."
  zh: 以普通表格显示：{reason}。
pivot_needs_parts:
  en: a pivot needs two breakdowns and a figure
  zh: 透视表需要两个分组和一个指标
pivot_no_column:
  en: the pivot names “{name}”, which is not one of {columns}
  zh: 透视表指定的“{name}”不在 {columns} 之中
pivot_shared_cell:
  en: several rows belong in one cell of the pivot
  zh: 有多行落在透视表的同一个单元格里
pivot_unmatched:
  en: rows of one name could not be told apart
  zh: 无法区分同名的行

# An exported page.
page_as_of:
  en: As of {moment}
  zh: 截至 {moment}
page_all:
  en: All
  zh: 全部
page_all_time:
  en: All time
  zh: 全部时间
page_chosen:
  en: "Filtered by what was chosen in the tiles. {labels}."
  zh: 已按图块中的选择筛选。{labels}。
page_chosen_here:
  en: "Chosen here: {label}. It filters the other tiles, and not this one."
  zh: 在此选择了“{label}”。它筛选其他图块，不筛选本图块。
page_chosen_in_part:
  en: "{label} (in part)"
  zh: "{label}（部分适用）"
page_from:
  en: From {day}
  zh: "{day} 起"
page_until:
  en: Until {day}
  zh: 截至 {day}
page_reset:
  en: Reset
  zh: 重置
page_theme:
  en: Switch between light and dark
  zh: 切换浅色和深色
page_needs_script:
  en: This page needs JavaScript to draw its tiles.
  zh: 此页面需要 JavaScript 才能显示图块。
page_lacks_combinations:
  en: >-
    This file holds {held:,} of {possible:,} combinations of filters. A choice that it lacks is greyed out:
    reset the filters to choose it alone.
  zh: 此文件包含 {possible:,} 种筛选组合中的 {held:,} 种。未包含的选项显示为灰色，重置筛选后可以单独选择。
page_lacks_values:
  en: "This file reached its size limit, so these cannot be chosen: {values}. Nor can filters be combined."
  zh: 此文件已达到大小上限，因此无法选择：{values}。也无法组合多个筛选。
page_some_values:
  en: "{count:,} of {all:,} choices of {name}"
  zh: "{name}的 {all:,} 个选项中的 {count:,} 个"
page_commonest:
  en: "{name} lists only its {count:,} commonest values."
  zh: "{name}只列出最常见的 {count:,} 个值。"
page_latest_years:
  en: "{name} lists only the latest {count} years."
  zh: "{name}只列出最近 {count} 年。"
