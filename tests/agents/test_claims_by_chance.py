"""How often a false number or a swapped name gets through, on seeded random results. `pytest -s` prints the counts."""

import random
from collections import Counter

import pandas as pd

import sqlagent
from sqlagent.agents.claims import borne_out
from sqlagent.agents.evidence import Evidence
from sqlagent.assistant import team_of
from sqlagent.results.answer import outcome_of

NAMES = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]
MEASURES = ["revenue", "visits", "refunds"]
RESULTS = 100

# Each gives the number that makes its sentences true, from the figures of a and b and of all rows.
FORMS = {
    lambda a, b, column: a: ["{a} had {n} in {m}.", "{a}的{m}为{n}。", "{a} had {n}."],
    lambda a, b, column: a - b: ["{a} had {n} more {m} than {b}.", "{a}的{m}比{b}多{n}。", "{a} leads {b} by {n}."],
    lambda a, b, column: a + b: ["{a} and {b} together had {n} in {m}.", "{a}和{b}的{m}合计{n}。"],
    lambda a, b, column: 100 * a / sum(column): ["{a} had {n}% of {m}.", "{a}占总{m}的{n}%。", "{a} had {n}% of it."],
    lambda a, b, column: 100 * (a - b) / b: ["{a} is {n}% higher in {m} than {b}.", "{a} is {n}% above {b}."],
    lambda a, b, column: 100 * (b - a) / b: ["{a}的{m}比{b}低{n}%。", "{a} had {n}% less {m} than {b}."],
    lambda a, b, column: 1 + sum(each > a for each in column): ["{a}的{m}排名第{n}。"],
}


def results(chance):
    """Random tables of 3 to 12 rows and three measures, each with what a query gives of it."""
    rows = [
        (batch, name, *(chance.randint(20, 10 ** chance.randint(2, 4)) for _ in MEASURES))
        for batch in range(RESULTS)
        for name in chance.sample(NAMES, chance.randint(3, len(NAMES)))
    ]
    sums = ", ".join(f"SUM({each}) AS {each}" for each in MEASURES)
    batches = pd.DataFrame(rows, columns=["batch", "shop", *MEASURES]).groupby("batch")
    with sqlagent.connect({f"shops_{batch}": frame for batch, frame in batches}) as sa:
        for batch in range(RESULTS):
            evidence = Evidence(team_of(sa).database.catalog, "rows", 30)
            evidence.add(outcome_of(sa.run(f"SELECT shop, {sums} FROM shops_{batch} GROUP BY 1")))
            yield {row[1]: dict(zip(MEASURES, row[2:], strict=True)) for row in rows if row[0] == batch}, evidence


def trials(chance, table, compute):
    """The true statement, and false ones: each is (kind, a, b, measure, number)."""
    measure = chance.choice(MEASURES)

    def truth(a, b):
        return compute(table[a][measure], table[b][measure], [row[measure] for row in table.values()])

    a, b, other = chance.sample(sorted(table), 3)
    if truth(a, b) < 0:
        a, b = b, a
    number = round(truth(a, b))
    if number < 1:
        return
    yield "true", a, b, measure, number
    guess = chance.randint(1, max(100, 2 * number))
    for kind, first, second, said in (("number", a, b, guess), ("name", b, a, number), ("name", other, b, number)):
        if abs(truth(first, second) - said) > 0.5:
            yield kind, first, second, measure, said


def test_false_sentences_seldom_get_through_by_chance():
    chance, tried, kept = random.Random(14), Counter(), Counter()
    for table, evidence in results(chance):
        for compute, forms in FORMS.items():
            for form in forms:
                for kind, a, b, measure, number in trials(chance, table, compute):
                    key = kind, "measure named" if "{m}" in form else "no measure named"
                    tried[key] += 1
                    kept[key] += len(borne_out(form.format(a=a, b=b, m=measure, n=number), "", evidence)[0])
    print(*(f"\n{key}: kept {kept[key]} of {tried[key]}" for key in sorted(tried)))
    for (kind, naming), count in tried.items():
        rate = kept[kind, naming] / count
        if kind == "true":
            assert rate > 0.85
        else:  # With no measure named, a sentence that is false of one column may be true of another.
            assert rate <= (0 if naming == "measure named" else 0.03)
