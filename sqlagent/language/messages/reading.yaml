prose_read:
  en: The model took “{name}” to mean {sql}. Check that against its definition, or give the term's SQL in a YAML file.
  zh: 模型把“{name}”理解为 {sql}。请对照它的定义核对，或在 YAML 文件中写出该术语的 SQL。
prose_read_twice:
  en: The model took “{name}” to mean {sql}. A second reading of its definition gave the same figure.
  zh: 模型把“{name}”理解为 {sql}。再次解读其定义得到了相同的数字。
