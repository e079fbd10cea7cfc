"""The words that one job takes for granted. As with the small words, any other goes to the model."""

from sqlagent.core.words import has_chinese, mentions

DASHBOARD = ("dashboard", "看板", "仪表盘")
_MONEY = ("sales", "revenue", "income", "turnover", "销售额", "销售", "收入", "营收")
_FIGURES = ("average", "number", "count", "sum", "figure", "business", "平均", "数量", "业务")
OF_DASHBOARDS = (
    *DASHBOARD, *_MONEY, *_FIGURES,
    "overview", "summary", "report", "board", "page", "performance", "kpi", "metric", "key", "main", "trend", "over",
    "time", "breakdown", "detail", "best", "build", "make", "create", "with", "table", "filter", "across", "company",
    "between", "to", "做一个", "生成", "总览", "概览",
)  # fmt: skip

WHY = ("why", "explain", "drove", "caused", "behind", "happened", "为什么", "为何", "原因")
FELL = ("fall", "fell", "drop", "dip", "decline", "decrease", "down", "lower", "下降", "下滑", "减少")
ROSE = (
    "rise", "rose", "grow", "grew", "growth", "increase", "jump", "spike", "up", "higher",
    "上升", "上涨", "增长", "增加",
)  # fmt: skip
CHANGED = ("change", "happened", "变化", "环比", "同比")
OF_REPORTS = (
    *WHY, *FELL, *ROSE, *CHANGED, *_MONEY, *_FIGURES,
    "did", "does", "has", "have", "go", "went", "so", "to", "between", "compare", "than", "we", "how", "much", "many",
    "什么", "是", "了", "比", "从", "到",
)  # fmt: skip

OF_CHARTS = ("it", "that", "as", "make", "instead", "换成", "改成")
SQL_JOBS = {
    "translate": ("translate", "翻译"),
    "fix": ("fix", "修复"),
    "optimize": ("optimize", "optimise", "优化"),
    "explain": ("explain", "解释"),
    "query": ("run", "运行"),
}


def says_any(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text if has_chinese(word) else mentions(text, word) for word in words)
