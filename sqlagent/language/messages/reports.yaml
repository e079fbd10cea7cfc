# The sentences of a report. They tell what contributed, and never why. {title} is a name that starts a sentence.

# Headings and small words
report.day:
  en: day
  zh: 日期
report.month:
  en: month
  zh: 月份
report.year:
  en: year
  zh: 年份
report.row:
  en: row
  zh: 记录
report.null:
  en: (no value)
  zh: （无值）
report.blank:
  en: (blank)
  zh: （空白）
report.change_column:
  en: difference
  zh: 差额
report.percent_column:
  en: change
  zh: 变化幅度
report.share_column:
  en: share of the change
  zh: 占总变化
report.weight_before_column:
  en: weight before
  zh: 原占比
report.weight_after_column:
  en: weight after
  zh: 现占比
report.mix_column:
  en: mix
  zh: 结构影响
report.rate_column:
  en: rate
  zh: 自身变化影响
report.point:
  en: point
  zh: 个百分点
report.points:
  en: points
  zh: 个百分点
report.denominator:
  en: the denominator
  zh: 分母
report.fell:
  en: fell
  zh: 下降
report.rose:
  en: rose
  zh: 上升
report.fall:
  en: fall
  zh: 下降
report.rise:
  en: rise
  zh: 上升
report.comma:
  en: ", "
  zh: ，
report.aside:
  en: " ({text})"
  zh: （{text}）
report.group:
  en: "{by} “{label}”"
  zh: "{by}“{label}”"
report.in:
  en: in {period}
  zh: "{period}"
report.at_end:
  en: at the end of {period}
  zh: "{period}末"
report.on:
  en: on {day}
  zh: "{day} "
report.and:
  en: " and "
  zh: 、
report.or:
  en: " or "
  zh: 或
report.summary:
  en: Summary
  zh: 摘要
report.first_row:
  en: The first row has {row}.
  zh: 第一行：{row}。
report.only_row:
  en: The result is {row}.
  zh: 结果：{row}。
report.stopped:
  en: The analysis stopped early. {why}
  zh: 分析提前结束。{why}
report.totals:
  en: "{later} against {earlier}"
  zh: "{later}与{earlier}对比"
report.over_time:
  en: "{title} by {grain}"
  zh: 各{grain}的{title}
report.by:
  en: Change by {by}
  zh: 按{by}的变化
report.largest:
  en: Only the largest changes are shown.
  zh: 仅显示最大的几项变化。

# The whole
report.moved:
  en: "{title} {verb} by {difference}{percent}, from {before} {then} to {after} {now}."
  zh: "{title}从{then}的 {before} {verb}到{now}的 {after}，{verb}了 {difference}{percent}。"
report.same:
  en: "{title} was {after} in both {earlier} and {later}."
  zh: "{title}在{earlier}和{later}均为 {after}。"
report.no_figure:
  en: "{title} has no value in one of {earlier} and {later}."
  zh: "{title}在{earlier}或{later}没有值。"
report.mean_of_rows:
  en: It is an average over {rows}, and not a total.
  zh: 这是按 {rows} 逐行计算的平均值，而非合计。
report.premise:
  en: "{title} did not {verb} in {later}."
  zh: "{title}在{later}并未{verb}。"

# The largest contributors
report.concentrated:
  en: The {noun} is concentrated in {part}.
  zh: "{noun}集中在{part}。"
report.joint_largest:
  en: The joint largest {noun} is in {part}.
  zh: "{noun}最多的之一是{part}。"
report.largest_move:
  en: The largest {noun} is in {part}.
  zh: "{noun}最多的是{part}。"
report.there:
  en: There it {verb} by {difference}{percent}, from {before} to {after}.
  zh: 该部分从 {before} {verb}到 {after}，{verb}了 {difference}{percent}。
report.vanished:
  en: It had {before} {then}, and none {now}.
  zh: 该部分在{then}为 {before}，在{now}没有。
report.new:
  en: It had none {then}, and {after} {now}.
  zh: 该部分在{then}没有，在{now}为 {after}。
report.share:
  en: "{share} of the {noun}"
  zh: 总{noun}量的 {share}
report.times:
  en: "{times} times the net {noun}"
  zh: 净{noun}量的 {times} 倍
report.its_share:
  en: That is {share}.
  zh: 这相当于{share}。
report.share_and_weight:
  en: That is {share}, and it had {weight} of the total before.
  zh: 这相当于{share}，而它此前占总量的 {weight}。
report.next_one:
  en: Next is {groups}.
  zh: 其次是{groups}。
report.next_ones:
  en: Next are {groups}.
  zh: 其次是{groups}。
report.in_line:
  en: So the {noun} is spread roughly in line with size.
  zh: 可见{noun}大致按各自的规模分布。
report.offset:
  en: "{groups} moved the other way."
  zh: "{groups}的变化方向相反。"
report.other_split:
  en: Split another way, the largest is {parts}.
  zh: 换个维度看，最大的是{parts}。
report.other_splits:
  en: Split in other ways, the largest are {parts}.
  zh: 换其他维度看，最大的分别是{parts}。
report.one_row:
  en: On its own, {rows} is {share}.
  zh: 仅{rows}一项就相当于{share}。
report.few_rows:
  en: Together, {rows} are {share}.
  zh: "{rows}合计相当于{share}。"
report.row_against:
  en: Against that stands {row}.
  zh: 方向相反的有{row}。
report.row_then:
  en: "{before} {then}"
  zh: "{then}为 {before}"
report.row_gone:
  en: lost, from {before}
  zh: 流失，原为 {before}
report.row_new:
  en: new, at {after}
  zh: 新增，现为 {after}
report.row_now:
  en: "{after} {now}"
  zh: "{now}为 {after}"
report.row_effect:
  en: "{own}; {effect} on the whole"
  zh: "{own}；对整体的影响为 {effect}"
report.row_both:
  en: from {before} to {after}
  zh: 从 {before} 到 {after}

# A ratio's mix and rate
report.mix:
  en: A shift in the {by} mix contributed {effect}.
  zh: "{by}结构的变化带来 {effect}。"
report.mix_against:
  en: "A shift in the {by} mix worked the other way: {effect}."
  zh: "{by}结构的变化起了反向作用：{effect}。"
report.no_mix:
  en: The {by} mix made no real difference.
  zh: "{by}结构基本没有影响。"
report.rate:
  en: Changes within each {by} contributed {effect}.
  zh: 各{by}自身的变化带来 {effect}。
report.rate_against:
  en: "Changes within each {by} worked the other way: {effect}."
  zh: 各{by}自身的变化起了反向作用：{effect}。
report.no_rate:
  en: Changes within each {by} made no real difference.
  zh: 各{by}自身的变化基本没有影响。
report.mix_group:
  en: “{label}”, averaging {ratio}, went from {was} to {weight} of {base} ({effect}).
  zh: “{label}”（平均 {ratio}）占{base}的比重从 {was} 变为 {weight}（{effect}）。
report.mix_new:
  en: “{label}”, at {ratio}, had no {base} before, and now has {weight} ({effect}).
  zh: “{label}”（{ratio}）此前没有，现占{base}的 {weight}（{effect}）。
report.mix_vanished:
  en: “{label}”, at {ratio}, had {was} of {base}, and now has none ({effect}).
  zh: “{label}”（{ratio}）此前占{base}的 {was}，现已没有（{effect}）。
report.rate_group:
  en: In “{label}” it {verb} from {before} to {after} ({effect} on the whole).
  zh: “{label}”从 {before} {verb}到 {after}（对整体的影响为 {effect}）。
report.rate_alone:
  en: “{label}” contributed {effect}.
  zh: “{label}”带来 {effect}。
report.rate_in_line:
  en: That is roughly in line with size.
  zh: 这与其规模大致相称。
report.mix_method:
  en: >-
    A group's weight is its share of {base}. Mix is what the change in weights does to {figure}, and rate is what the
    groups' own changes do. The two add up to the change.
  zh: 占比指各组占{base}的比重。结构影响是占比变化对{figure}的作用，自身变化影响是各组自身变化的作用；二者之和等于总变化。

# What is unusual
report.is_unusual:
  en: The move in {part} is more than its ordinary variation.
  zh: "{part}的变化超出了它的正常波动范围。"
report.stands_out:
  en: What stands out from ordinary variation is {part}.
  zh: 超出正常波动范围的是{part}。
report.one_part_did:
  en: "One part did {noun}: {part}."
  zh: 但有一部分确实{noun}了：{part}。
report.ordinary:
  en: The differences between groups are small, or within their ordinary variation.
  zh: 各组之间的差异很小，或在正常波动范围内。
report.may_be_chance:
  en: The figure for {part} varies widely within each period, so chance cannot be ruled out.
  zh: "{part}在各期间内的波动很大，因此不能排除偶然因素。"
report.no_dimensions:
  en: The data has no category that splits it.
  zh: 数据中没有可用于拆分的类别。
report.no_cause:
  en: This shows where the change is. The data alone cannot show its cause.
  zh: 本报告说明变化出现在哪里；仅凭数据无法确定其原因。

# The periods
report.days:
  en: "The periods differ in length: {later} has {after} days and {earlier} has {before}."
  zh: 两个期间的天数不同：{later}有 {after} 天，{earlier}有 {before} 天。
report.ends:
  en: "{later} is incomplete: the data ends on {day}. It is compared with the same days of {earlier}."
  zh: "{later}不完整：数据截至 {day}，故与{earlier}的相同日期比较。"
report.partial:
  en: "{period} is incomplete: the data runs {span}."
  zh: "{period}不完整：数据范围为 {span}。"
report.no_data:
  en: There is no data for {period}. The data runs {span}.
  zh: "{period}没有数据。数据范围为 {span}。"
report.span:
  en: from {first} to {last}
  zh: "{first} 至 {last}"
report.latest:
  en: “{said}” is read as {later}, the latest in the data.
  zh: “{said}”按数据中最近的{later}理解。
report.unnamed:
  en: "No period to compare was found, so this is the latest such change: {later}."
  zh: 未找到可比较的期间，故取最近一次此类变化：{later}。
report.overlap:
  en: The two periods overlap. Name two that do not.
  zh: 两个期间有重叠。请指定互不重叠的期间。
report.under_way:
  en: "{later} is not over, so it is taken as of today."
  zh: "{later}尚未结束，故按今天计算。"
report.may_end_early:
  en: The data ends on {day}, so {later} may be incomplete.
  zh: 数据截至 {day}，{later}可能不完整。
report.may_be_partial:
  en: "{date} runs {span}, so a period may be incomplete."
  zh: "{date} 的范围为 {span}，期间可能不完整。"
report.no_date:
  en: "{title} has no date to compare by."
  zh: "{title}没有日期列，无法按时间比较。"
report.unread_dates:
  en: "{date} has no value that can be read as a date."
  zh: "{date} 没有可读作日期的值。"
report.no_number:
  en: "{title} is no number, so its change cannot be measured."
  zh: "{title}不是数值，无法计算其变化。"
report.dated_by:
  en: by {date}
  zh: 按{date}

# The method
report.computed:
  en: "{title} is {sql}."
  zh: "{title}按 {sql} 计算。"
report.filtered:
  en: Only rows count where {sql}.
  zh: 仅计入满足 {sql} 的行。
report.flow:
  en: The rows of {table} are dated by {date}.
  zh: "{table} 的日期取 {date}。"
report.balance:
  en: The rows of {table} count from {date} until {end}, and are taken at the end of each period.
  zh: "{table} 的行自 {date} 起、至 {end} 止有效，取各期间的期末值。"
report.open_balance:
  en: The rows of {table} count from {date} on, and are taken at the end of each period.
  zh: "{table} 的行自 {date} 起有效，取各期间的期末值。"
report.snapshot:
  en: The rows of {table} are those of the last {date} in each period.
  zh: "{table} 取各期间内最后一个 {date} 的行。"
report.finer:
  en: By {by} it is computed from {table}, whose total can differ.
  zh: 按{by}拆分时由 {table} 计算，合计可能略有不同。
report.no_sum:
  en: By {by}, the parts of {figure} do not add up to the whole, so they have no share of its change.
  zh: 按{by}拆分时，{figure}的各部分不能相加得到整体，故不计算其占总变化的比例。
report.few_dates:
  en: The periods have too few dates to tell a part's change from its ordinary variation.
  zh: 期间内的日期太少，无法区分某部分的变化与正常波动。
report.checked:
  en: "Split by: {by}."
  zh: 已检查的维度：{by}。
report.unchecked:
  en: Not split by {by}. {why}
  zh: 未按{by}拆分。{why}
report.untested:
  en: Not tested for unusual moves by {by}. {why}
  zh: 未按{by}检验异常变化。{why}

# How the request was read
report.main:
  en: No known figure was named, so this is about {name}.
  zh: 问题未提到已知的指标，故分析{name}。
report.unknown:
  en: No figure in the data is called “{said}”. Define it in the knowledge base, or ask about {name}.
  zh: 数据中没有名为“{said}”的指标。请在知识库中定义它，或改问{name}。
report.unknown_near:
  en: No figure in the data is called “{said}”. Did you mean {choices}? Otherwise define it in the knowledge base.
  zh: 数据中没有名为“{said}”的指标。你是指{choices}吗？否则请在知识库中定义它。
report.instructed:
  en: "Your instruction applies: “{said}”."
  zh: 已应用你的指示：“{said}”。
report.unmatched:
  en: The figures take no account of {quotes}.
  zh: 以下数字未考虑{quotes}。
report.manner:
  en: The word “{said}” is taken to tell only how the figure moved.
  zh: “{said}”仅被理解为对变化的描述。
report.excluding:
  en: excluding {said}
  zh: 不含{said}
report.currencies:
  en: The rows are in several currencies, which are not converted.
  zh: 数据含多种货币，未作换算。
report.no_measure:
  en: The tables hold nothing to measure.
  zh: 表中没有可度量的数据。
report.unreachable:
  en: "{title} cannot be limited by {table} without repeating rows, so the figures take no account of “{said}”."
  zh: "{title}无法在不重复计数的情况下按 {table} 筛选，故以下数字未考虑“{said}”。"

# The analyst's tools
report.no_dimension:
  en: "{title} cannot be split by “{said}”. Use one of: {by}."
  zh: "{title}无法按“{said}”拆分。可用：{by}。"
report.too_few:
  en: There are too few points for this. It needs {count}.
  zh: 数据点太少，至少需要 {count} 个。
report.outliers:
  en: Unusual {name} by {by}
  zh: 按{by}的{name}异常值
report.outlier:
  en: "{part} is unusually {side}, at {value}."
  zh: "{part} 异常{side}，为 {value}。"
report.high:
  en: high
  zh: 高
report.low:
  en: low
  zh: 低
report.no_outlier:
  en: None lies far from the others.
  zh: 没有明显偏离其余的值。
report.correlation:
  en: "{title} and {other} by {by}"
  zh: 按{by}的{title}与{other}
report.correlated:
  en: Their correlation is {value}, over {count} points. That does not show that one affects the other.
  zh: 二者在 {count} 个数据点上的相关系数为 {value}。这并不说明一方影响另一方。
report.constant:
  en: One of them does not vary, so they have no correlation.
  zh: 其中一项没有变化，无法计算相关系数。
report.projection:
  en: projection
  zh: 预测
report.projecting:
  en: Projection of {name}
  zh: "{name}预测"
report.projected:
  en: >-
    This is a projection, and not data: if the straight-line trend holds, {name} in {period} would be about {value},
    likely between {low} and {high}. It takes no account of seasons.
  zh: 这是预测而非数据：若直线趋势延续，{period}的{name}约为 {value}，大致在 {low} 至 {high} 之间。未考虑季节因素。
report.dropped:
  en: Some of the model's sentences were left out, since no result bore them out.
  zh: 模型写的部分句子没有结果支持，已略去。
report.advice:
  en: "Recommendation: the model's suggestion, not a finding"
  zh: 建议（模型的意见，并非分析结论）
report.advice_dropped:
  en: The model's recommendation was left out, since no result bore out all that it said of the data.
  zh: 模型的建议中有些说法没有结果支持，已略去。
report.overview:
  en: The model found nothing for this goal, so this is a general overview of the data.
  zh: 模型未能就此目标得出结果，以下是数据的总体概览。
