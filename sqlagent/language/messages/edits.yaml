# Edits of a dashboard.
board_is_so:
  en: It is already so.
  zh: 它已经是这样了。
board_nothing_to_undo:
  en: There is no edit to undo.
  zh: 没有可以撤销的修改。
board_undo_hidden:
  en: The edit cannot be undone, since the earlier version reads data that is now hidden.
  zh: 无法撤销这次修改，因为之前的版本读取了现已隐藏的数据。
board_lost_target:
  en: “{title}” now shows other figures, so its target was removed.
  zh: “{title}”现在显示的是其他数值，因此已移除它的目标。
board_lost_overlay:
  en: “{title}” now shows other figures, so last year is no longer drawn.
  zh: “{title}”现在显示的是其他数值，因此不再绘制上年同期。
board_lost_history:
  en: “{title}” now shows other periods, so it no longer starts before the date filter.
  zh: “{title}”现在按其他周期显示，因此不再显示日期筛选之前的数据。
board_lost_rolling:
  en: “{title}” now shows other figures, so its rolling line was removed.
  zh: “{title}”现在显示的是其他数值，因此已移除它的滚动线。
board_is_text:
  en: “{title}” is a text tile, and has no query.
  zh: “{title}”是文字图块，没有查询。
board_is_no_text:
  en: “{title}” shows a query, and is no text tile.
  zh: “{title}”显示的是查询，不是文字图块。
board_filter_exists:
  en: It already has a filter on {column}.
  zh: 已经有 {column} 的筛选了。
board_filter_skipped:
  en: The link's value for {name} is left out. {reason}
  zh: 已略去链接中 {name} 的取值。{reason}
board_filter_unfit:
  en: None of its tiles can be filtered by {column}.
  zh: 没有图块能按 {column} 筛选。

# A row that is chosen in a tile.
board_chosen:
  en: the chosen {name}
  zh: 所选的{name}
board_chosen_period:
  en: the chosen period
  zh: 所选的时间段
board_cannot_choose:
  en: “{title}” cannot filter the other tiles, since its rows are not grouped by plain columns or periods.
  zh: “{title}”的行不是按普通的列或时间段分组的，因此无法筛选其他图块。
board_choice_undated:
  en: That row of “{title}” has no date, so it cannot narrow the period.
  zh: “{title}”的这一行没有日期，因此无法缩小时间段。
board_row_gone:
  en: The data has changed, and that row is gone. Refresh the dashboard.
  zh: 数据已经变化，这一行不存在了。请刷新看板。
board_choice_stale:
  en: A choice was cleared, since its tile has changed or is gone.
  zh: 有一项选择已被清除，因为它的图块已改变或已移除。
board_choice_outside:
  en: The choice of {period} was cleared, since it is outside the period.
  zh: 所选的 {period} 不在时间段内，已被清除。
