delivery_warning:
  en: 'Warning: {text}'
  zh: 注意：{text}
delivery_see_warning:
  en: See the warning above
  zh: 请看上面的提示
delivery_warned:
  en: '{subject} (with warnings)'
  zh: '{subject}（有提示）'
delivery_incomplete:
  en: '{subject} (incomplete)'
  zh: '{subject}（不完整）'
delivery_trial:
  en: 'Trial: {subject}'
  zh: 试发：{subject}
delivery_alert:
  en: 'Alert: {sentence}'
  zh: 提醒：{sentence}
delivery_met:
  en: '{name} is {figure}, which is {test}'
  zh: '{name}为 {figure}，满足“{test}”'
delivery_not_met:
  en: '{name} is {figure}, which is not {test}'
  zh: '{name}为 {figure}，不满足“{test}”'
delivery_test_equals:
  en: equal to {number}
  zh: 等于 {number}
delivery_test_differs_from:
  en: different from {number}
  zh: 不等于 {number}
delivery_test_above:
  en: above {number}
  zh: 高于 {number}
delivery_test_below:
  en: below {number}
  zh: 低于 {number}
delivery_test_at_least:
  en: at least {number}
  zh: 不低于 {number}
delivery_test_at_most:
  en: at most {number}
  zh: 不高于 {number}
delivery_part_failed:
  en: “{title}” failed. {why}
  zh: “{title}”失败。{why}
delivery_no_file:
  en: The file that goes with this alert could not be made. {why}
  zh: 无法生成这条提醒的附件。{why}
delivery_report_doubted:
  en: This report is in doubt. Read its notes before you use its figures.
  zh: 这份报告存在疑点，使用其中的数字前请先看说明。
delivery_more_sections:
  en: 'Sections that are only in the file: {count}.'
  zh: 另有 {count} 节，见文件。
delivery_attached:
  en: 'Attached: {name}'
  zh: 附件：{name}
delivery_not_attached:
  en: '{name} is not attached, as this address takes no files.'
  zh: 这个地址不接收文件，因此未附上 {name}。
delivery_origin:
  en: Sent by the schedule “{name}”, with the data as it was at {moment}.
  zh: 由定时任务“{name}”发送，数据截至 {moment}。
delivery_user:
  en: It covers the rows that “{user}” may see.
  zh: 只包含“{user}”有权查看的数据。
delivery_late:
  en: It is late, as it was due at {due}.
  zh: 原定于 {due} 发送，此次为补发。
delivery_other_day:
  en: Periods such as “yesterday” are counted from {day}, which is the date on the server.
  zh: “昨天”等时间段按服务器上的日期 {day} 计算。
delivery_failed_subject:
  en: 'Failed: {name}'
  zh: 失败：{name}
delivery_failed:
  en: The schedule “{name}” failed in its run of {due}.
  zh: 定时任务“{name}”在 {due} 的运行失败。
delivery_next:
  en: Its next run is at {due}.
  zh: 下次运行时间为 {due}。
