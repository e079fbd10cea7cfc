"""The sentences of an analysis, in English and Chinese. They tell what contributed, and never why."""

_SENTENCES = {
    "day": ("day", "日期"),
    "month": ("month", "月份"),
    "year": ("year", "年份"),
    "part": ("part", "部分"),
    "rest": ("Everything else", "其余部分"),
    "null": ("(no value)", "（无值）"),
    "blank": ("(blank)", "（空白）"),
    "difference": ("difference", "差额"),
    "percent": ("change_%", "变化_%"),
    "fell": ("fell", "下降"),
    "rose": ("rose", "上升"),
    "fall": ("fall", "下降"),
    "rise": ("rise", "上升"),
    "or": (" or ", "或"),
    "and": (" and ", "、"),
    "summary": ("Summary", "摘要"),
    "first_row": ("The first row has {row}.", "第一行：{row}。"),
    "only_row": ("The result is {row}.", "结果：{row}。"),
    "stopped": ("The analysis stopped early. {why}", "分析提前结束。{why}"),
    "totals": ("{later} against {earlier}", "{later}与{earlier}对比"),
    "over_time": ("{name} by {grain}", "各{grain}的{name}"),
    "by": ("Change by {by}", "按{by}的变化"),
    "by_within": ("Change by {by}, within {part}", "{part} 内按{by}的变化"),
    "largest": ("Only the largest changes are shown.", "仅显示最大的几项变化。"),
    "against_rest": ("{part} against everything else", "{part} 与其余部分对比"),
    "moved": (
        "{name} {verb} by {difference}{percent}, from {before} in {earlier} to {after} in {later}.",
        "{name}从{earlier}的 {before} {verb}到{later}的 {after}，{verb}了 {difference}{percent}。",
    ),
    "same": ("{name} was {after} in both {earlier} and {later}.", "{name}在{earlier}和{later}均为 {after}。"),
    "no_figure": ("{name} has no value in one of {earlier} and {later}.", "{name}在{earlier}或{later}没有值。"),
    "premise": ("{name} did not {verb} in {later}.", "{name}在{later}并未{verb}。"),
    "lead": ("The {noun} is concentrated in {part}.", "{noun}集中在{part}。"),
    "lead_against": ("One part did {noun}: {part}.", "但有一部分确实{noun}了：{part}。"),
    "there": (
        "There it {verb} by {difference}{percent}, from {before} to {after}.",
        "该部分从 {before} {verb}到 {after}，{verb}了 {difference}{percent}。",
    ),
    "vanished": ("It had {before} in {earlier}, and none in {later}.", "该部分在{earlier}为 {before}，在{later}没有。"),
    "new": ("It had none in {earlier}, and {after} in {later}.", "该部分在{earlier}没有，在{later}为 {after}。"),
    "rest_moved": ("Everything else {verb} by {difference}{percent}.", "其余部分{verb}了 {difference}{percent}。"),
    "rest_same": ("Everything else did not change.", "其余部分没有变化。"),
    "also": ("Also standing out: {part}.", "同样突出的还有{part}。"),
    "even": (
        "No single {by} stands out: the differences between them are within ordinary variation, or small.",
        "没有哪个{by}特别突出：各部分之间的差异很小，或在正常波动范围内。",
    ),
    "no_dimensions": ("The data has no category to split it by.", "数据中没有可用于拆分的类别。"),
    "no_cause": (
        "This shows where the change is. The data alone cannot show its cause.",
        "本报告说明变化出现在哪里；仅凭数据无法确定其原因。",
    ),
    "days": (
        "The periods differ in length: {later} has {after} days and {earlier} has {before}.",
        "两个期间的天数不同：{later}有 {after} 天，{earlier}有 {before} 天。",
    ),
    "ends": (
        "{later} is incomplete: the data ends on {day}. It is compared with the same days of {earlier}.",
        "{later}不完整：数据截至 {day}，故与{earlier}的相同日期比较。",
    ),
    "partial": ("{period} is incomplete: the data runs {span}.", "{period}不完整：数据范围为 {span}。"),
    "no_data": ("There is no data for {period}. The data runs {span}.", "{period}没有数据。数据范围为 {span}。"),
    "span": ("from {first} to {last}", "{first} 至 {last}"),
    "latest": ("“{said}” is read as {later}, the latest in the data.", "“{said}”按数据中最近的{later}理解。"),
    "unnamed": (
        "No period was named, so this is the latest such change: {later}.",
        "问题未指明期间，故取最近一次此类变化：{later}。",
    ),
    "overlap": ("The two periods overlap. Name two that do not.", "两个期间有重叠。请指定互不重叠的期间。"),
    "computed": ("{name} is {sql}, dated by {date}.", "{name}按 {sql} 计算，日期取 {date}。"),
    "finer": (
        "By {by} it is computed from {table}, whose total can differ.",
        "按{by}拆分时由 {table} 计算，合计可能略有不同。",
    ),
    "no_sum": (
        "The parts of {name} do not add up to the whole, which also moves when their mix changes.",
        "{name}的各部分不能相加得到整体；各部分占比变化时，整体也会变化。",
    ),
    "few_dates": (
        "The periods have too few dates to tell a part's change from its ordinary variation.",
        "期间内的日期太少，无法区分某部分的变化与正常波动。",
    ),
    "checked": ("Split by: {by}.", "已检查的维度：{by}。"),
    "unchecked": ("Not split by {by}. {why}", "未按{by}拆分。{why}"),
    "main": ("No known figure was named, so this is about {name}.", "问题未提到已知的指标，故分析{name}。"),
    "unknown": (
        "No figure in the data is called “{said}”. Define it in the knowledge base, or ask about {name}.",
        "数据中没有名为“{said}”的指标。请在知识库中定义它，或改问{name}。",
    ),
    "instructed": ("Your instruction applies: “{said}”.", "已应用你的指示：“{said}”。"),
    "unmatched": ("The figures take no account of “{said}”.", "以下数字未考虑“{said}”。"),
    "currencies": ("The rows are in several currencies, which are not converted.", "数据含多种货币，未作换算。"),
    "no_measure": ("The tables hold nothing to measure.", "表中没有可度量的数据。"),
    "unreachable": (
        "{name} cannot be limited to {said} without repeating rows.",
        "{name}无法在不重复计数的情况下限定为{said}。",
    ),
    "no_dimension": ("{name} cannot be split by “{said}”. Use one of: {by}.", "{name}无法按“{said}”拆分。可用：{by}。"),
    "too_few": ("There are too few points for this. It needs {count}.", "数据点太少，至少需要 {count} 个。"),
    "outliers": ("Unusual {name} by {by}", "按{by}的{name}异常值"),
    "outlier": ("{part} is unusually {side}, at {value}.", "{part} 异常{side}，为 {value}。"),
    "high": ("high", "高"),
    "low": ("low", "低"),
    "no_outlier": ("None lies far from the others.", "没有明显偏离其余的值。"),
    "correlation": ("{name} and {other} by {by}", "按{by}的{name}与{other}"),
    "correlated": (
        "Their correlation is {value}, over {count} points. That does not show that one affects the other.",
        "二者在 {count} 个数据点上的相关系数为 {value}。这并不说明一方影响另一方。",
    ),
    "constant": ("One of them does not vary, so they have no correlation.", "其中一项没有变化，无法计算相关系数。"),
    "projection": ("projection", "预测"),
    "projecting": ("Projection of {name}", "{name}预测"),
    "projected": (
        "This is a projection, and not data: if the straight-line trend holds, {name} in {period} would be about "
        "{value}, likely between {low} and {high}. It takes no account of seasons.",
        "这是预测而非数据：若直线趋势延续，{period}的{name}约为 {value}，大致在 {low} 至 {high} 之间。未考虑季节因素。",
    ),
    "dropped": (
        "Some of the model's sentences were left out, since no result bore them out.",
        "模型写的部分句子没有结果支持，已略去。",
    ),
    "overview": (
        "The model found nothing for this goal, so this is a general overview of the data.",
        "模型未能就此目标得出结果，以下是数据的总体概览。",
    ),
}


def say(chinese: bool, key: str, **values: object) -> str:
    template = _SENTENCES[key][chinese]
    text = template.format(**values)
    return text[:1].upper() + text[1:] if template.startswith("{name}") else text
