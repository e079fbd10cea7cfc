"""The words of a question that ask for a picture and say nothing about the data."""

import re
from functools import lru_cache

from sqlagent.language.small_words import CLAUSE_END, read_gap

_NOUN = r"[- ]?(?:chart|graph|plot|diagram)s?"
_BARS = r"(?:bar|column)s?"
_OVERLAY = r"(?:and|with|plus|\+|&)(?: an?)?"
# For each kind: words that also have everyday meanings, words that can only name a chart, and Chinese. Longest first.
_NAMES = {
    "bar_line": (rf"{_BARS}[- ]{_OVERLAY}[- ]lines?|lines?[- ]{_OVERLAY}[- ]{_BARS}|bar[-_]line|combo|dual[- ]axis",
                 rf"{_BARS}{_NOUN} {_OVERLAY} line(?:{_NOUN})?(?! \w)", "柱[状形]?图?[加和与]?折?线图|组合图|双轴图"),
    "stacked_bar": (rf"(?:horizontal )?stacked(?:[ _]{_BARS})?", r"stacked[ _]bars?", "堆[叠积](?:柱[状形]?|条形)?图"),
    "horizontal_bar": (r"horizontal[ _]bars?", "", "(?:横向|水平)(?:柱[状形]?|条形)图|条形图"),
    "histogram": ("", "histograms?", "直方图"),
    "heatmap": ("", "heat[- ]?maps?", "热力?图"),
    "scatter": ("(?:group(?:ed|ing) )?scatter", "scattergrams?", "散点图"),
    "funnel": ("funnel", "", "漏斗图"),
    "donut": ("do(?:ugh)?nut", "", "圆?环[形状]?图|甜甜圈图"),
    "pie": ("pie", "", "饼[状形]?图|扇形图"),
    "area": ("(?:stacked )?area", "", "(?:堆[叠积])?面积图"),
    "line": ("(?:group(?:ed|ing) |trend ?)?lines?", "", "[折曲]线图|[趋走]势图"),
    "bar": (r"(?:grouped |clustered |vertical )?(?:bars?|column)", "", "(?:分组|簇状)?柱[状形]?图"),
    "headline": ("headline(?: figure| number)?|big number|kpi(?: card)?", "", "指标卡"),
    "table": ("table", "", "表格(?=形式|显示|展示|$)|(?<=[用成以为])表格"),
}  # fmt: skip
_CLOSED = r"(?=\s*(?:$|[,.;:?!)]|please\b|instead\b))"
# In "registered as a bar", the bar is no chart.
_NOT_A_ROLE = "".join(
    rf"(?<!{end} )" for end in ("[^y]ed", "such", "work", "works", "sold", "known", "serve", "counts")
)
_DRAW = r"(?:plot|chart|graph|draw|visuali[sz]e)"
_IT = r"(?:it|this|that|them|these|those|the results?)"


def _naming(everyday: str, certain: str, chinese: str) -> str:
    forms = [rf"\b(?:{certain})(?:{_NOUN})?\b"] if certain else []
    if everyday:
        word = f"(?:{everyday})"
        forms += [
            rf"\b{word}{_NOUN}\b",
            rf"{_NOT_A_ROLE}\bas (?:an? )?{word}{_CLOSED}",
            rf"\b(?:{_DRAW}|make|turn|put) (?:{_IT} |me )?(?:(?:as|in|into) )?an? {word}(?:{_CLOSED}|(?= of\b))",
            rf"(?<=\ba ){word}(?= (?:to show|showing)\b)",
            rf"^\s*(?:an? )?{word}\W*$",
        ]
    return "|".join([*forms, chinese])


_NAMED = "|".join(f"(?P<{kind}>{_naming(*names)})" for kind, names in _NAMES.items())
_QUOTED = r"""(?<!\w)'[^']*'(?!\w)|"[^"]*"|“[^”]*”|「[^」]*」"""
_MARK = "\0"  # stands for a chart's name while the words around it are removed
_A_CHART = rf"(?:(?:an?|the|one) )?(?:(?:simple|nice) )?{_MARK}"
_PLEASE = r"(?:(?:please|can you|could you|i want to|i'd like to) )*"
_SHOW = rf"(?:{_DRAW}|show|display|give|return|make|create|present|use|put|i want|i need)"
_BY = r"(?:as|in|into|on|with|by|using|via)"
_ABOUT = r"(?:of|for|about|on|showing|(?:that |which )?shows|to (?:show|compare|visuali[sz]e)|comparing)"
_START = r"(?:^|(?<=[.?!] ))"
_ASKING = rf"{_PLEASE}(?:{_SHOW} )?(?:me |{_IT} )?(?:{_BY} )?{_A_CHART}(?: please)?{_CLOSED}"
_AS_A_NOUN = r"(?! (?:of|numbers?|ids?|sizes?|positions?|\d+)\b)"
_CHINESE_VERB = "[,，]?(?:并且?|然后)?请?(?:[用以]|画成?|绘制|生成|做成?)(?:一[个张幅])?"
_REMOVALS = (
    (rf"(?:\s*,)?(?: and| then|(?<=[.?!])|(?= {_SHOW} )) {_ASKING}|\s*, {_ASKING}", ""),  # "…, and plot it as a pie."
    (rf"{_START}{_PLEASE}(?:{_SHOW} (?:me )?)?{_A_CHART}(?: {_ABOUT}\b| ?[:,])?(?= \w)", "Show"),  # "Bar chart of…"
    (rf"(?:\s*,)? (?:{_DRAW} (?:{_IT} )?)?{_BY} {_A_CHART}", ""),  # "… in a bar chart"
    (rf"(?:\s*,)?(?: and| then|(?<=[.?!])) {_PLEASE}{_DRAW} {_IT}{_CLOSED}", ""),  # "…, and plot it."
    (rf"{_START}{_PLEASE}(?:visuali[sz]e|(?:plot|graph|chart){_AS_A_NOUN})(?= \w)", "Show"),  # "Plot sales"
    (r"(?:(?<=, )|(?<=and ))visuali[sz]e\b|(?<=, )plot(?= the\b)", "show"),
    (rf"{_CHINESE_VERB}{_MARK}(?:的?形式)?来?(?:展示|显示|表示|呈现|画出)?", ""),
    (rf"的{_MARK}|^请?(?:画出|绘制|画一[个张下]|可视化)", ""),
    (rf"{_A_CHART}(?: {_ABOUT}\b)?", ""),
)


@lru_cache(maxsize=64)  # several steps ask it of one question
def named_kind(text: str) -> str:
    """The kind of chart that the words name, or "". "Order lines" and "sales area" name none."""
    unquoted = re.sub(_QUOTED, "''", text)
    for found in re.finditer(_NAMED, unquoted, re.I):
        lead = read_gap(CLAUSE_END.split(unquoted[: found.start()])[-1])
        is_refused = lead.link == "not" and not lead.unknown
        if not is_refused:
            return found.lastgroup or ""
    return ""


@lru_cache(maxsize=64)
def without_chart_words(question: str) -> str:
    """The question about the data alone. One that asks for no chart comes back unchanged."""
    quoted: list[str] = []

    def hide(found: re.Match[str]) -> str:
        quoted.append(found[0])
        return "\1"

    def mark(found: re.Match[str]) -> str:
        lead = re.match(rf"(?i)as |{_DRAW} |make |turn |put ", found[0])
        return f"as {_MARK}" if lead and lead[0].lower() == "as " else f"show {_MARK}" if lead else _MARK

    if _MARK in question or "\1" in question:
        return question
    hidden = re.sub(_QUOTED, hide, question)
    text = re.sub(_NAMED, mark, hidden, flags=re.I)
    text = re.sub(
        rf"(?i)\b(as an?|(?:{_IT} |, ){_BY} an?|{_SHOW}(?: me)? an?) (?:chart|graph)\b(?! of accounts)",
        rf"\1 {_MARK}",
        text,
    )
    for pattern, replacement in _REMOVALS:
        text = re.sub(pattern, replacement, text, flags=re.I)
    if text == hidden or not re.search(r"\w", text):
        return question
    text = re.sub(r"([.?!])(?:\s*[.?!])+", r"\1", " ".join(text.split())).strip(" ,，")
    return re.sub("\1", lambda _: quoted.pop(0), text)
