"""The words that one job takes for granted. As with the small words, any other goes to the model."""

from sqlagent.core.words import has_chinese, mentions

DASHBOARD = ("dashboard", "看板", "仪表盘")
MONEY = ("sales", "revenue", "income", "turnover", "销售额", "销售", "收入", "营收")
_FIGURES = ("average", "number", "count", "sum", "figure", "business", "平均", "数量", "业务")
OF_DASHBOARDS = (
    *DASHBOARD, *MONEY, *_FIGURES,
    "overview", "summary", "report", "board", "page", "performance", "kpi", "metric", "key", "main", "trend", "over",
    "time", "breakdown", "detail", "best", "build", "make", "create", "with", "table", "filter", "across", "company",
    "between", "to", "compare", "i", "want", "need", "做一个", "生成", "总览", "概览", "从", "到", "对比", "名",
)  # fmt: skip

WHY_ITSELF = ("why", "为什么", "为何")
WHY = (*WHY_ITSELF, "explain", "drive", "drove", "caused", "reason", "behind", "happened", "原因")
FELL = (
    "fall", "fell", "fallen", "drop", "dip", "decline", "decrease", "down", "low", "lower", "fewer",
    "下降", "下滑", "下跌", "降低", "减少",
)  # fmt: skip
ROSE = (
    "rise", "rose", "risen", "grow", "grew", "grown", "growth", "increase", "jump", "spike", "up", "high", "higher",
    "上升", "上涨", "增长", "增加", "提高",
)  # fmt: skip
CHANGED = ("change", "happened", "变化", "环比", "同比")
MOVED = (*FELL, *ROSE, *CHANGED)
AVERAGE = ("average", "mean", "avg", "平均")
COUNT = ("number", "count", "many")
SUM = ("sum", "amount", "value", "总额")
OF_CHANGES = (
    *WHY, "did", "does", "has", "have", "go", "went", "so", "to", "with", "we", "my", "how", "much", "which",
    "contribute", "analyse", "analyze", "report", "figure", "business", "sharply", "suddenly",
    "什么", "是", "除了", "了", "分析", "业务", "数量",
)  # fmt: skip
OF_TWO_PERIODS = ("between", "compare", "than", "相比", "比", "与", "从", "到")
PERIOD_BEFORE = ("previous", "prior", "上")
OF_REPORTS = (*OF_CHANGES, *OF_TWO_PERIODS, *MOVED, *MONEY, *AVERAGE, *COUNT, *SUM)
NEXT_PART = ("then", "and what", "and which", "and who", "and how", "然后")

OF_CHARTS = ("it", "that", "as", "make", "instead", "换成", "改成")
SQL_JOBS = {
    "translate": ("translate", "翻译"),
    "fix": ("fix", "修复"),
    "optimize": ("optimize", "optimise", "优化"),
    "explain": ("explain", "解释"),
    "query": ("run", "运行"),
}
OF_RUNNING = (*SQL_JOBS["query"], "sql", "query", "this", "it")


def says_any(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text if has_chinese(word) else mentions(text, word) for word in words)
