pinned:
  en: Pinned in {about}.
  zh: 已固定在 {about}。
replayed:
  en: The pinned query from {about}, run with no model.
  zh: 这是 {about} 中固定的查询，未使用模型。
pinned_doubt:
  en: 'This query was doubted when it was pinned: {about}.'
  zh: 固定这个查询时存在疑点：{about}。
pin_broken:
  en: The pinned query no longer runs. Mend it in {about}, or ask again with --repin.
  zh: 固定的查询已无法运行。请在 {about} 中修改，或用 --repin 重新提问。
not_pinned:
  en: 'Nothing was pinned: only a query that ran can be.'
  zh: 未固定：只有成功运行的查询才能固定。
notebook_source:
  en: 'Data: {source}'
  zh: 数据：{source}
notebook_rows:
  en: Rows
  zh: 数据
confidence_is:
  en: 'Confidence: {level}'
  zh: 可信度：{level}
confidence_verified:
  en: verified
  zh: 已确认
confidence_high:
  en: high
  zh: 高
confidence_medium:
  en: medium
  zh: 中
confidence_low:
  en: low
  zh: 低
data_changed:
  en: The data has changed since this was asked. This is today's.
  zh: 提问之后数据有变化，这是最新的结果。
