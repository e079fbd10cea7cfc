"""However a small model garbles its reply, the answer is rows or a reason, and never a crash."""

import random
import re
from importlib.resources import files

import gym
import pytest
import yaml
from scripted import Drafts

from sqlagent.assistant import assemble

TRIES = 60
# The lessons speak of a vet's practice. These names make them replies about the gym.
NAMES = {"owner": "members", "pet": "members", "visit": "visits", "vet": "hosts", "hire": "visits", "cover": "members"}
NAMES |= {"fee": "paid", "charge": "paid", "units": "tip", "margin": "tip", "weight": "dues", "income": "takings"}
NAMES |= {"seen_on": "came_on", "hired_on": "came_on", "species": "town", "branch": "sport", "status": "sport"}
NAMES |= {"regular": "racket_sport", "tool": "sport", "tool_group": "sport", "contract_no": "member_id", "kind": "town"}


def replies():
    for name in ("sql_lessons.yaml", "phrase_lessons.yaml"):
        for lesson in yaml.safe_load(files("sqlagent.expert.reading").joinpath(name).read_text("utf-8")):
            for turn in lesson["turns"]:
                yield turn["ask"], re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), turn["reply"].strip())


def garbled(reply, others, chance):
    tokens = re.findall(r"'[^']*'|[\w.-]+|=>|[<>]=?|\n|\S", reply)
    for _ in range(chance.randint(1, 2)):
        place = chance.randrange(len(tokens))
        stray = chance.choice(re.findall(r"\w+\(\)?|'[^']*'|[\w.]+|\S", chance.choice(others)))
        tokens[place : place + 1] = chance.choice([[""], [stray], [tokens[place], stray]])
    return " ".join(tokens)


@pytest.mark.parametrize("seed", range(4))
def test_a_garbled_reply_is_answered_or_explained(make_db, seed):
    chance, cases, model = random.Random(seed), list(replies()), Drafts()
    with assemble(make_db(gym.SCRIPT), gym.knowledge(), model, effort="fast") as sa:
        for question, reply in chance.choices(cases, k=TRIES):
            model.drafts = [garbled(reply, [other for _, other in cases], chance)]
            answer = sa.ask(question)
            assert answer.status == "answered" or answer.text or answer.findings, model.drafts


@pytest.mark.parametrize(
    "call", ["sum()", "share()", "part()", "month()", "growth()", "days()", "rank()", "sum(paid if)"]
)
@pytest.mark.parametrize("form", ["show {}", "show count(visits) by {}", "show sport where {} > 2"])
def test_a_call_with_nothing_in_it_is_doubted(make_db, call, form):
    model = Drafts(f"busy sports => {form.format(call)}")
    answer = assemble(make_db(gym.SCRIPT), None, model, effort="fast").ask("busy sports")
    assert answer.status != "answered" or answer.confidence == "low"
