"""The words with which a model states a finding: which way, how far up, and against what.

They are never used on a user's words. The lists are closed, since a sentence that they cannot read is left out.
"""

import re
from dataclasses import dataclass
from typing import Literal

from sqlagent.language.job_words import FELL, ROSE
from sqlagent.language.lexicon import CUES

# In a sentence's skeleton, each letter of a name, a measure or a number is one of these.
NAME, MEASURE, NUMBER = "§", "¤", "№"


def _any(english: str, chinese: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?:(?<![a-z])(?:{english})(?![a-z])|{chinese}){then}", re.I)


def _verbs(forms: tuple[str, ...], more_english: str, more_chinese: str) -> re.Pattern[str]:
    verbs = [each for each in forms if each.isascii() and each not in ("low", "lower", "fewer", "high", "higher")]
    english = [f"{verb.removesuffix('e')}(?:e|e?s|p?ed|p?ing)?" for verb in verbs]
    chinese = [each for each in forms if not each.isascii()]
    return _any("|".join([*english, more_english]), "|".join([*chinese, more_chinese]))


Kind = Literal["rank", "follows", "compares", "moves"]
_HAS_BASE = rf"(?= (?:the )?{NAME})"
# Of two that claim the same words, the earlier counts.
_CUES: tuple[tuple[Kind, int, re.Pattern[str]], ...] = (
    ("follows", 0, _any("followed by", "其次[是为]?")),
    ("compares", 1, _any(f"(?:leads?|led){_HAS_BASE}|ahead", f"领先于?(?={NAME})")),
    ("rank", 1, _any(
        r"(?:the )?most(?! of)|highest|largest|biggest|greatest|maximum|top|tops|topped|peak(?:s|ed)?|lead(?:s|ing|er)?"
        r"|led|best(?:[- ](?:selling|performing))?|strongest|commonest",
        "最[高多大好]|最常见|最畅销|居首|榜首|领先|峰值",
    )),
    ("rank", -1, _any(
        r"least|lowest|smallest|fewest|minimum|bottom|worst(?:[- ]performing)?|weakest|rarest"
        r"|(?:is|was|ranks|ranked|comes|came) last",
        "最[低少小差]|最不常见|最罕见|垫底|末位",
    )),
    ("compares", 1, _any(
        r"more|higher|greater|larger|bigger|above|exceed(?:s|ed|ing)?|outs(?:ells|old)|beats?|surpass(?:es|ed)",
        f"[高多大]于|超过|高出|多出|更[高多大]|(?<![提升增])[高多](?=[了约 ]*{NUMBER}|[，。；]|$)",
    )),
    ("compares", -1, _any(
        r"less|lower|fewer|smaller|below|behind|trail(?:s|ed|ing)?|lag(?:s|ged)?",
        f"[低少小]于|落后于?|不及|不如|更[低少小]|(?<![减降])[低少](?=[了约 ]*{NUMBER}|[，。；]|$)",
    )),
    ("moves", 1, _verbs(ROSE, "climb(?:s|ed|ing)?|gain(?:s|ed)?|surged|soared", "增多|升高|[增升涨](?=[至到了幅])")),
    ("moves", -1, _verbs(FELL, "shr[aiu]nks?|slipped|plunged|sank", "[降跌减](?=[至到了幅])")),
)  # fmt: skip
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_ORDINALS |= {"1st": 1, "2nd": 2, "3rd": 3, "4th": 4, "5th": 5}
_ORDINALS |= {f"第{digit}": place for digits in ("一二三四五", "12345") for place, digit in enumerate(digits, 1)}
_ORDINAL = re.compile(rf"(?<![a-z])({'|'.join(_ORDINALS)})(?![a-z\d季])(?: place)?[- ]?([高多大低少小])?", re.I)

CAUSE = _any(
    r"because|caus\w+|due to|owing to|thanks to|result(?:s|ed|ing)? (?:of|from|in)|as a result|stems?"
    r"|le(?:d|ads?|ading) to|dr[io]v(?:e|en|es|ing)|attribut\w+|trigger\w*|blame\w*|reasons? (?:is|was|for|why)"
    r"|responsible|explain\w*|therefore|consequen\w+|fuell?ed|boost\w*|hurt|impact\w*|affect\w*",
    "因为|由于|导致|造成|原因|引起|所致|归因|带动|驱动|因此|影响",
)
ADVICE = _any(r"should|must|ought|recommend\w*|suggest\w*|consider|advis\w+|worth \w+ing", "建议|应该|应当|不妨")
RECOMMENDATION = re.compile(r"(?:^[#* ]*|(?<=[.。]) ?\**)(?:recommendations?|建议)\** ?(?:[:：]\**|$)", re.I | re.M)
# What turns a statement round, or widens it beyond what is checked.
DENIAL = _any(
    r"not?|never|neither|nor|\w+n['’]t|without|except|excluding|apart from|other than|equal\w*|same|unchanged|flat"
    r"|(?:all|every|any)(?: the)? other|(?:the )?others|the rest",
    "不|没|未|并非|除了|相同|持平|其他|其余",
)
STRAY_SUPERLATIVE = _any(rf"(?!latest|first|last)(?:{CUES['extreme']})|better|worse", "最(?![近新])")
THAN = _any("than", "(?<![占同环相对分])比(?![例率重])")
HAS_MOVED = _any(r"\w+ed|\w+ing|fell|fallen|rose|risen|grew|grown|shr[au]nk|sank|down|up", "下滑|下降|下跌|上升|上涨")
STRAY_AMOUNT = _any(
    r"\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|millions?|billions?|dozens?|\w+fold",
    "百分之|[一二两三四五六七八九十百千数几][十百千万亿倍成]|\\d",
)
ONE_OF_SEVERAL = _any("one of|among the", "之一")
PRONOUN = re.compile(
    r"(?:it|its|that|this|they|their|these|there(?! (?:is|are|was|were)))\b|它|其(?![中次])|这|该", re.I
)
# The words that change nothing of what a sentence states. Any other, such as "lost" or "median", may.
PLAIN = _any(
    "the|an?|in|on|at|of|by|for|from|to|with|over|across|between|during|since|among|within|out|as|than|and|or|but|while"
    "|whereas|then|there|it|its|s|that|this|these|those|they|their|which|who|where|we|our|you|your|all|both|each|every"
    "|is|are|was|were|be|been|being|has|have|had|having|so|also|however|meanwhile|yes|just|alone|still|far|well"
    f"|only(?= {NUMBER})|respectively|compared|versus|vs|against|much|many|(?:slight|sharp|clear|significant)ly"
    "|generat(?:e[sd]?|ing)|br(?:ings?|ought|inging)|earn(?:s|ed|ing)?|record(?:s|ed|ing)?|reach(?:es|ed|ing)?|sold"
    "|sells?|takes?|took|ones|stands?|stood|shows?|sees|saw|holds?|held|comes?|came|went|follows|rank(?:s|ed|ing)?"
    "|mak(?:es?|ing)|made|up"
    "|data|results?|figures?|number|amount|value|count|volume|level|one|place|position|performer|seller|contributor"
    "|(?:day|week|month|quarter|year|period)s?|time",
    "其中|分别|达到|排名|排在|位居|位列|倒数|相比|相当于|方面|数据|显示|期间|实现|数量|金额|明显|大幅|月份|季度"
    "|[的了是为有在和与及或而但则也都从由自到至比较达仅共约即其它这该各按于中以元个位名家条笔次人件额率月年]",
)

# How a clause is cut, and what ties its parts together.
CLAUSE_END = re.compile(r"[,;，；]|\b(?:while|whereas|but|and)\b|而|但", re.I)
LAST_OF_LIST = re.compile(r",? and (?:the |then )?| ?[和与及、] ?", re.I)
WITHIN_LIST = re.compile(r", (?:the |then )?|，")
ASIDE = re.compile(rf" ?[(（][^)）]*[)）]|,? (?:at|with) {NUMBER}+")
NAME_FOLLOWS = re.compile(
    rf"(?: (?:in |of )?{MEASURE}+)?(?:,? (?:in|for|at|on|by|during|from) (?:the )?{NAME}*| ?[(（])+", re.I
)
MEASURE_FOLLOWS = re.compile(r" ?(?:(?:in|of|by|total|average|number of|amount of|的) ?)*", re.I)
NUMBER_FOLLOWS = re.compile(rf"(?:['’]s|的|,? (?:at|with|which had))? ?(?:{MEASURE}+(?: of)?)? ?[(（]?", re.I)
FRONTED = re.compile(r"(?:with|at) ", re.I)
POSSESSIVE = re.compile(r"['’]s?(?![a-z])|的(?!最)")
PLACE = _any("in|within|during|among", "在", r" ?(?:the )?$")

# What stands before the name or number that another is measured against.
_AGAINST = (
    "than|versus|vs|compared (?:with|to)|against|ahead of|behind|above|below|over|exceed(?:s|ed|ing)?|outs(?:ells|old)"
    "|beats?|surpass(?:es|ed)|trail(?:s|ed|ing)?|leads?|led|as (?:much|many|high|large|big)(?: \\S+)? as"
)
_AGAINST_IN_CHINESE = "(?<![占同环])比|较|[高多大低少小后先]于|超过|不及|不如|领先|落后|高出"
_ON_THE_WAY = rf" ?(?:(?:the|that of|those of|its|in|for|{MEASURE}+ (?:of|in)|{NUMBER}+ (?:in|for)) )*$"
BASE = _any(_AGAINST, _AGAINST_IN_CHINESE, _ON_THE_WAY)
BASE_OF_RATIO = re.compile(
    rf"{NUMBER} (?:of )?(?:the |that of |the {MEASURE}+ (?:of|in) )?$|(?:是|为|占|相当于) ?$", re.I
)
BASE_AFTERWARDS = re.compile(" ?相比")
START = _any("from|since", "从|由|自", _ON_THE_WAY)
END = _any("to|at|reach(?:ed|ing)", "至|到|为", rf" ?(?:{NAME}+ ?的? ?)?$")
BY = re.compile(r"\bby $", re.I)
AMOUNT_BEFORE_CUE = re.compile(rf" (?:{MEASURE}+ )?|的")
AMOUNT_AFTER_CUE = re.compile(rf" ?(?:of |了|幅[为达]?|{NAME}+)? ?", re.I)
IN_OTHER_WORDS = re.compile(r" ?[(（]|,? or |，即 ?")
OUT_OF = re.compile(rf"(?:\bout of|{NUMBER} of) (?:the |a |an )?(?:total (?:of )?)?$|\bof (?:the|a) total (?:of )?$")

SUM = _any("total(?:s|l?ed|l?ing)?|overall|together|combined|altogether|in all|sum", "合计|总|共")
MEAN = _any(r"averag\w+|mean|avg", "平均|均值")
GAP = _any("gap|difference|differ(?:s|ed)?|apart", "相差|差距|差额")
RANGE = _any("rang(?:e|es|ed|ing)|var(?:y|ies|ied)", "介于|之间")
EACH = _any("each|both", "各|都|(?<!平)均")
TIE = _any("tie[ds]?|joint(?:ly)?", "并列")
EVERY_TIME = _any(
    r"stead\w+|consistently|continuous\w*|always|throughout|(?:every|each) \w+|been(?= \w+ing)",
    "持续|一直|始终|逐[日月季年]",
)
YEAR_AGO = _any("year[- ](?:over|on)[- ]year|yoy|year (?:earlier|ago|before)", "同比")
CHANGE = _any("changed?|growth|diff|difference|delta|increase|yoy|mom", "变化|变动|增长|差额|差值|同比|环比")
SHARE = _any("share|percent|percentage|pct|rate|ratio|margin|proportion", "率|占比|比例|百分比")
SHARE_ITSELF = _any("share|proportion", "占比|份额")
PART_OF = _any(r"share|account\w* for|ma[dk]\w+ up|contribut\w+|represent\w*|majority", "占|份额|贡献")
BY_COUNT = _any(r"common\w*|frequent\w*|often|rarest|popular", "常见|罕见|频繁")
BY_NUMBER = _any("most|fewest|least|more|fewer|less", "多|少")
COUNTING = _any("number|count|volume|records|results", "数量|次数|笔")
WORTH = _any("value|amount|earn(?:s|ed|ing)?", "金额")
WORTH_OF = re.compile(r"([a-z]+) (?:value|amount)", re.I)
CURRENCY = re.compile("[$€£¥₹₩元]")
BY_MERIT = _any("best|worst|strongest|weakest", "最[好差]")
BY_TIME = _any(r"peak\w*", "峰值")
PER_PERIOD = _any(
    "(?:per|a|each|every) (?:day|week|month|quarter|year)|daily|(?:week|month|quarter|year)ly", "每[日天周月年]"
)
GRAINS = {
    "day": _any("days?|daily", "每[日天]"),
    "week": _any("weeks?|weekly", "每周"),
    "month": _any("months?|monthly|mom", "每月"),
    "quarter": _any("quarters?|quarterly", "每季"),
    "year": _any("years?|yearly", "每年"),
}
STEP = _any("(?:day|week|month|quarter)[- ](?:over|on)[- ](?:day|week|month|quarter)|mom", "环比")
_READ = (SUM, MEAN, GAP, RANGE, TIE, EVERY_TIME, YEAR_AGO, STEP, PER_PERIOD, CHANGE, PART_OF, BY_COUNT, PLAIN)
KNOWN = re.compile("|".join(each.pattern for each in _READ), re.I)


@dataclass(frozen=True)
class Cue:
    """A word that ranks or compares, or tells of a move in time."""

    start: int
    end: int
    kind: Kind
    sign: int  # 1 for high or up, and -1 for low or down
    place: int = 1  # of a rank: 2 for "second highest"


def find_cues(text: str) -> list[Cue]:
    """In the text's order."""
    cues: list[Cue] = []
    for kind, sign, pattern in _CUES:
        for found in pattern.finditer(text):
            is_taken = any(found.start() < each.end and each.start < found.end() for each in cues)
            is_idiom = re.search(r"(?:ma[dk]\w+|add\w*) up$", text[: found.end()], re.I)
            if not is_taken and not is_idiom:
                cues.append(Cue(*found.span(), kind, sign))
    for found in _ORDINAL.finditer(text):
        ranked = next((each for each in cues if each.kind == "rank" and each.start == found.end()), None)
        if ranked:
            cues.remove(ranked)
        is_from_below = found[2] in ("低", "少", "小") or text.endswith("倒数", 0, found.start())
        sign = ranked.sign if ranked else -1 if is_from_below else 1
        cues.append(
            Cue(found.start(), ranked.end if ranked else found.end(), "rank", sign, _ORDINALS[found[1].lower()])
        )
    return sorted(cues, key=lambda each: each.start)
