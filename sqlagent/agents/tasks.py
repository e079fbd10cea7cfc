"""A plan as a model writes it: numbered requests for agents, in which `{1}` stands for the answer to the first."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlagent.agents.agent import Profile
from sqlagent.llm.chat import Request

REFERENCE = re.compile(r"\{(\d{1,3})\}")
_MOST_TASKS = 6
_MOST_EMBEDDED_TASKS = 4
_LINE = re.compile(r"\W{0,4}(\d{1,3})[.)、][\s*]*(?:\[([^\]]+)\][\s*:]*)?(.{5,400}?)[\s*]*")
_PROFILE = Profile(
    "planner",
    "a business analyst who plans",
    "Split the goal into a numbered list of two to six short steps, and write nothing else.",
    (
        "Each asks for one figure, one trend or one breakdown that the tables can give, in the goal's language.",
        "{1} stands for the names that step 1 finds. Use it only after a step that finds one name or a few.",
    ),
)
_EXAMPLE = (
    "Tables:\nmembers: name, plan\nbranches: name, city\nvisits: visit date, minutes\n"
    "Metrics: training time\nGoal: How are our branches used, above all the busiest?",
    "1. How many visits are there by branch?\n2. Which branch has the most visits?\n"
    "3. What is the training time by year at the branch {2}?",
)


@dataclass(frozen=True)
class Task:
    number: int
    agent: str  # a profile's name
    request: str

    @property
    def needs(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(map(int, REFERENCE.findall(self.request))))


def planning_request(
    briefing: str, menu: Sequence[Profile], earlier: Sequence[Task], failed: Mapping[int, str], embedded: bool
) -> Request:
    """The first agent on the menu is the default."""
    system = [_PROFILE.system_prompt()]
    if len(menu) > 1:
        system.append(f"A step goes to the {menu[0].name}, unless it starts with another agent's name in brackets:")
        system += [f"[{profile.name}] {profile.goal}" for profile in menu]
    first = max((task.number for task in earlier), default=0) + 1
    if earlier:
        states = [f"{task.number}. {task.request} ({failed.get(task.number, 'done')})" for task in earlier]
        again = f"Write only new steps that reach in another way what failed. Start at {first}."
        briefing = "\n".join([briefing, "So far:", *states, again])
    turns = zip(("system", "user", "assistant", "user"), ("\n".join(system), *_EXAMPLE, briefing), strict=True)
    messages = tuple({"role": role, "content": content} for role, content in turns)
    done = [task.number for task in earlier if task.number not in failed]
    if embedded:
        return Request(messages, 200, stable=3, grammar=_grammar(menu, first, done))
    return Request(messages, 4_000)


def read_tasks(
    lines: Sequence[str], menu: Sequence[Profile], earlier: Sequence[Task], failed: Collection[int]
) -> list[Task]:
    """The sound tasks. One that is a repeat, or names an unknown agent or an answer that it cannot have, is dropped."""
    agents = {profile.name.casefold(): profile.name for profile in menu}
    tasks = list[Task]()
    # By the number as written, since a model may start again at 1.
    usable = {task.number: task.number for task in earlier if task.number not in failed}
    for found in filter(None, map(_LINE.fullmatch, lines)):
        written, agent = int(found[1]), agents.get((found[2] or menu[0].name).strip().casefold())
        task = Task(len(earlier) + len(tasks) + 1, agent or "", found[3])
        if not agent or not usable.keys() >= set(task.needs):
            usable.pop(written, None)
            continue
        task = Task(task.number, agent, REFERENCE.sub(lambda need: f"{{{usable[int(need[1])]}}}", task.request))
        same = next((t for t in (*earlier, *tasks) if (t.agent, t.request) == (agent, task.request)), None)
        if not same:
            tasks.append(task)
        if same and same.number in failed:
            usable.pop(written, None)
        else:
            usable[written] = (same or task).number
    return tasks[:_MOST_TASKS]


def _grammar(menu: Sequence[Profile], first: int, done: list[int]) -> str:
    """A short list, in which a line can refer only to an answer that it will have."""
    numbers = range(first, first + (_MOST_EMBEDDED_TASKS if first == 1 else 2))
    names = " | ".join('"[' + re.sub(r'(["\\])', r"\\\1", profile.name) + '] "' for profile in menu[1:])
    rules = [rf'root ::= line{first} "\n"?', r"words ::= [^\n{}\[\]]{5,120}", r"rest ::= [^\n{}\[\]]{0,60}"]
    for number in numbers:
        answers = " | ".join(f'"{{{each}}}"' for each in (*done, *range(first, number)))
        parts = [f'"{number}. "', f"({names})?" if names else "", "words", f"(({answers}) rest)?" if answers else ""]
        if number < numbers[-1]:
            parts.append(rf'("\n" line{number + 1})' + ("" if number == 1 else "?"))
        rules.append(f"line{number} ::= " + " ".join(filter(None, parts)))
    return "\n".join(rules)
