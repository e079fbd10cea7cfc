import pytest

from sqlagent.language.chart_words import named_kind, without_chart_words


@pytest.mark.parametrize(
    ("question", "kind", "plain"),
    [
        ("Revenue by month as a bar chart", "bar", "Revenue by month"),
        ("Revenue by channel, as a pie.", "pie", "Revenue by channel."),
        ("Draw a stacked bar chart of orders by year and status", "stacked_bar", "Show orders by year and status"),
        ("How many order lines per day? Plot them as a line graph.", "line", "How many order lines per day?"),
        ("Count bars by city and show it in a horizontal bar chart", "horizontal_bar", "Count bars by city"),
        ("Show sales per area using a doughnut chart, largest first", "donut", "Show sales per area, largest first"),
        ("Histogram of order totals", "histogram", "Show order totals"),
        ("A heat map showing visits by day and hour", "heatmap", "Show visits by day and hour"),
        ("Sales and margin by year as bars with a line", "bar_line", "Sales and margin by year"),
        ("Make a pie of sales of 'Pie Chart' by shop", "pie", "Show sales of 'Pie Chart' by shop"),
        ("I want a donut showing refunds by reason", "donut", "Show refunds by reason"),
        ("Plot refunds per week", "", "Show refunds per week"),
        ("Can you visualize refunds per week?", "", "Show refunds per week?"),
        ("Refunds per week, and plot it", "", "Refunds per week"),
        ("Give me a chart of refunds per week", "", "Show refunds per week"),
        ("用饼图显示各渠道的收入", "pie", "各渠道的收入"),
        ("画出每月收入的折线图", "line", "每月收入"),
        ("每月收入，画成柱状图", "bar", "每月收入"),
    ],
)
def test_chart_words_are_read_and_removed(question, kind, plain):
    assert (named_kind(question), without_chart_words(question)) == (kind, plain)


@pytest.mark.parametrize(
    "question",
    [
        "How many  order lines are there ?",
        "Revenue by sales area",
        "Which bar sold the most apple pie?",
        "Which drinks are served in a bar?",
        "Which venues are classed as a bar?",
        "Which venues are registered as bars?",
        "Which products were sold as a pie?",
        "How many songs are in a chart?",
        "Show the chart of accounts",
        "What is the plot of the longest film?",
        "Plot size of each farm",
        "Which books are called 'The Bar Chart'?",
        "各区域的面积是多少",
    ],
)
def test_subjects_are_left_alone(question):
    assert (named_kind(question), without_chart_words(question)) == ("", question)


@pytest.mark.parametrize(
    ("said", "kind"),
    [("not a pie chart", ""), ("Not a pie chart, a bar chart", "bar"), ("sales not in Peru as a pie chart", "pie")],
)
def test_a_chart_that_is_refused_is_not_named(said, kind):
    assert named_kind(said) == kind
