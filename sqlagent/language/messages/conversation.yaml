read_as:
  en: "Read as: {reading}"
  zh: 理解为：{reading}
new_topic:
  en: This is taken as a new question, with nothing kept from the one before.
  zh: 这被当作一个新问题，没有沿用上一个问题的条件。
model_words:
  en: The model wrote this answer's text. Its numbers and rankings were held against the result.
  zh: 这段回答由模型撰写，其中的数字和排名已与查询结果核对。
dropped_words:
  en: Some of the model's sentences are left out, since the results do not bear them out.
  zh: 模型的部分表述没有得到查询结果的支持，已被略去。
unchanged:
  en: This changed nothing in the query before. Say it in another way.
  zh: 这句话没有改变上一个查询。请换一种说法。
no_change_read:
  en: The words could not be read as a change to the query before.
  zh: 无法把这句话理解为对上一个查询的修改。
builds_on_doubt:
  en: This builds on an answer that was in doubt.
  zh: 这是在一个存疑的回答基础上得出的。
not_saved:
  en: A follow-up will not know of this. {error}
  zh: 之后的追问不会记得这一轮。{error}
not_learned:
  en: The correction gave no answer, so it is not kept.
  zh: 这条更正没有得出回答，因此没有保存。
condition_lost:
  en: The earlier condition on “{name}” no longer holds. Say it again if you want to keep it.
  zh: 之前关于“{name}”的条件已不再适用。如需保留，请再说一次。
