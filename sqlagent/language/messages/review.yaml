approved_pair:
  en: An admin approved this SQL for everyone.
  zh: 这条 SQL 已由管理员批准，对所有人生效。
approved_note:
  en: "A correction that an admin approved for everyone shaped this answer: “{text}”"
  zh: 这个回答参考了一条经管理员批准的更正：“{text}”
approved_lesson:
  en: The meaning of “{term}” that an admin approved for everyone shaped this answer.
  zh: 这个回答参考了经管理员批准的“{term}”的含义。
not_logged:
  en: This request could not be written to the log. Tell an admin; the server's own output says why.
  zh: 这次请求未能写入日志。请告知管理员，原因见服务器的输出。
own_rows:
  en: This covers only the rows that you may see.
  zh: 此结果只包含你有权查看的数据。
