import random
from datetime import date

import pytest

from sqlagent.memory.question_match import has_moved, question_key

# A question takes one choice from each slot. Any other choice makes another question.
SLOTS = (
    (
        ["how many", "which"],
        ["loans", "members"],
        ["are", "are not", "aren't", "are never"],
        ["from Lyon to Bergen", "from Bergen to Lyon", "in 'Lyon'", "in 'lyon'", "in 'Lyón'", "in 'Lyon '", "in Lyón"],
        ["with fee"],
        [">", ">=", "<", "=", "!=", "<>", "≥"],
        ["15", "1,5", "1.5", "1, 5", "1 5", "-15", "15%", ".15", "$15", "€15", "15²", "152"],
        ["on"],
        [
            "2024-01-02",
            "2024-02-01",
            "1/2/2024",
            "12/2024",
            '"A"',
            '"a"',
            '"a?"',
            "C",
            "C#",
            "C++",
            "'it's A'",
            "'it's a'",
        ],
    ),
    (
        ["请假的", "假的", "没有请假的", "未请假的"],
        ["从北京到上海", "从上海到北京", "在「Lyon」", "在「lyon」", "在'A'", "在'a'"],
        ["大于", "不大于", "小于"],
        ["15", "1.5", "1，5", "-15", "十五", "五十", "负15"],
        ["的会员有多少"],
    ),
)
DRESS = (
    (["", "Please ", "please, ", "could you tell me ", "  "], ["", "?", " ?", ".", "?!", ", please?", "? Thanks!"]),
    (["", "请问", "请问，", "请告诉我"], ["", "？", "。", "？谢谢"]),
)


@pytest.mark.parametrize("language", [0, 1])
def test_questions_match_only_when_every_part_does(language):
    chance, slots, (openings, closings) = random.Random(7), SLOTS[language], DRESS[language]

    def dressed(parts):
        cased = [part if set(part) & set("'\"「") else chance.choice([str.lower, str.upper])(part) for part in parts]
        last = max((i for i, part in enumerate(parts) if set(part) & set("'\"「")), default=0)
        first = min((i for i, part in enumerate(parts) if set(part) & set("'\"「")), default=0)
        gap = chance.choice(["", " "] if language else [" ", "  ", "\n"])
        between = ("" if language else " ").join(parts[first : last + 1])  # what lies among quotes is kept as it is
        text = gap.join([*cased[:first], between, *cased[last + 1 :]])
        return question_key(chance.choice(openings) + text + chance.choice(closings))

    for _ in range(2_000):
        parts = [chance.choice(slot) for slot in slots]
        assert dressed(parts) == dressed(parts), parts
        place = chance.choice([i for i, slot in enumerate(slots) if len(slot) > 1])
        other = [*parts[:place], chance.choice([c for c in slots[place] if c != parts[place]]), *parts[place + 1 :]]
        assert dressed(parts) != dressed(other), (parts, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("titles that end with ?", "titles that end with !"),
        ("reviews that say thanks", "reviews that say please"),
        ("members in Maße", "members in Masse"),
        ("notable books", "not able books"),
    ],
)
def test_near_misses(one, other):
    assert question_key(one) != question_key(other)


FEBRUARY = "SELECT 1 FROM loans WHERE lent_at >= '2025-02-01' AND lent_at < '2025-03-01'"


@pytest.mark.parametrize(
    ("question", "sql", "today", "moved"),
    [
        ("loans last month", FEBRUARY, date(2025, 3, 31), False),
        ("loans last month", FEBRUARY, date(2025, 4, 1), True),
        ("loans last month", FEBRUARY, date(2026, 3, 10), True),
        ("上个月的借阅", FEBRUARY, date(2025, 4, 1), True),
        ("loans in February", FEBRUARY, date(2026, 3, 1), True),
        ("loans last month", "SELECT 1 FROM loans WHERE lent_at >= '2025-02-10'", date(2025, 3, 11), True),
        ("loans last month", "SELECT 1 FROM loans WHERE strftime('%m', lent_at) = '02'", date(2025, 4, 1), True),
        ("loans in the last 30 days", FEBRUARY, date(2025, 3, 11), True),
        ("loans in the last two months", FEBRUARY, date(2025, 3, 11), True),
        ("loans yesterday", "SELECT 1 FROM loans WHERE scanned_at > 1741478400", date(2025, 3, 11), True),
        ("最近7天的借阅", FEBRUARY, date(2025, 3, 11), True),
        ("loans from 2025 until today", FEBRUARY, date(2025, 3, 11), True),
        ("loans since 2025 until today", FEBRUARY, date(2025, 3, 11), True),
        ("loans this fiscal year to date", FEBRUARY, date(2025, 3, 11), True),
        ("loans in Feb", FEBRUARY, date(2026, 3, 1), True),
        ("loans in Q4 of FY25", FEBRUARY, date(2026, 3, 1), False),
        ("loans since 2025", "SELECT 1 FROM loans WHERE lent_at >= '2025-01-01'", date(2030, 1, 1), False),
        ("loans in February 2025", FEBRUARY, date(2030, 1, 1), False),
        ("loans last month", "SELECT 1 FROM loans WHERE lent_at > date('now', '-1 month')", date(2030, 1, 1), False),
    ],
)
def test_written_dates_go_out_of_date(question, sql, today, moved):
    assert has_moved(question, sql, date(2025, 3, 10), today) is moved
