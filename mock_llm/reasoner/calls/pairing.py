"""Score how well one mention suits one parameter, and put it in the form the parameter wants."""

import re
from typing import Any

from mock_llm.reasoner.calls.lexicon import CUES, EXAMPLES, PROPER_TAGS, UNITS, Word, match, read
from mock_llm.reasoner.calls.mentions import Mention, arithmetic, clock, iso_date, shaped, tidy
from mock_llm.reasoner.calls.phrases import is_own, within
from mock_llm.reasoner.calls.slots import FREE_TEXT, Form, Slot
from mock_llm.reasoner.words import stem

NEVER = -9.0

# For each kind of parameter, the kinds of mention that it accepts and how gladly.
NAMES = {"quote": 2.0, "name": 1.6, "phrase": 0.6, "example": 0.0}
SUITS: dict[str, dict[str, float]] = {
    "number": {"number": 1, "inner": -2},
    "id": {"code": 3, "number": 1, "phone": 1.5, "quote": 1.5, "name": -0.5, "expression": 0.5},
    "email": {"email": 4},
    "url": {"url": 4, "file": 3},
    "phone": {"phone": 4, "number": 0.5, "expression": 1},
    "file": {"file": 4, "quote": 2.5, "name": 1, "code": 1, "phrase": 0},
    "expression": {"expression": 4, "quote": 2},
    "sql": {"quote": 2},
    "date": {"date": 3.5, "moment": 1.5, "quote": 0, "number": -1.5, "expression": 0, "phone": 0.5},
    "time": {"time": 3.5, "moment": 3.8, "date": 2, "number": -1},
    "money": {"code": 0, "quote": 1, "name": 0, "coded": 3},
    "language": {"quote": 0, "name": 1, "phrase": -0.5, "coded": 3},
    "unit": {"unit": 2.2, "quote": 0, "coded": 1, "phrase": -0.5},
    "place": NAMES | {"region": 2.2, "street": 3, "quote": 1.4},
    "person": NAMES | {"email": 3, "phone": 1.5, "code": 1},
    "": NAMES
    | {
        "code": 1.4,
        "file": 1,
        "url": 1,
        "email": 1,
        "date": 0,
        "expression": 0.5,
        "number": -1,
        "unit": 0,
        "phone": 0.5,
    },
}
NAMED = {"NAME", "COMPANY", "TEAM", "MOVIE", "BOOK", "brand", "manufacturer", "leagu"}
# What a quantity of each kind is usually called.
MEASURED = {
    "MONEY": {"AMOUNT", "PRICE", "MONEY", "BUDGET", "PRINCIPAL", "INCOME", "BILL", "EXPENSE"},
    "DURATION": {"DURATION", "TIME", "term"},
    "LENGTH": {"LENGTH", "HEIGHT", "WIDTH", "DISTANCE", "RADIUS"},
    "PERCENT": {"PERCENT", "RATE", "PROBABILITY", "TIP", "DISCOUNT", "BRIGHTNESS", "LEVEL"},
}


def suitability(text: str, mention: Mention, slot: Slot, form: Form) -> float:
    """How well the mention itself suits the slot, whatever stands around it."""
    words = within(text, mention.start, mention.end)
    if slot.kind in FREE_TEXT:
        titled = (
            words[2:]
            if slot.kind == "query"
            else words[1:] and "TITLE" in slot.named | slot.described
        )
        base = (
            2.5 if mention.kind == "quote" else 1.2 if mention.kind == "name" and titled else None
        )
    elif slot.numeric and mention.kind not in ("number", "inner"):
        base = None
    else:
        base = SUITS.get(slot.kind, {}).get(mention.kind)
    if base is None or not words or ("enum" in slot.schema and not slot.numeric):
        return NEVER
    suggests = EXAMPLES.get(stem(words[0].text), frozenset()) if len(words) == 1 else frozenset()
    if slot.kind == "place" and suggests & (form.named | {"LANGUAGE"}) - slot.named - {"PLACE"}:
        return NEVER  # "rain" points to a weather tool, and is no city
    if mention.kind in ("number", "inner"):
        base += _quantity(text, mention, slot, form)
    elif mention.kind in ("name", "phrase", "region", "example", "coded"):
        base += _wording(text, words, mention, slot)
    return base


def context(text: str, mention: Mention, slot: Slot, form: Form) -> float:
    """What the neighbouring words add: the parameter's own name, or a "from" or "to"."""
    before, after = neighbours(text, mention)
    best = 0.0
    for side, weight, reach in ((before, 1.0, 5), (after, 0.9, 2)):
        total = 0.0
        for distance, word in enumerate(side[:reach]):
            if word.text[0].isdigit() or word.low in CUES["sequence"] or word.low == "with":
                break
            total += weight * _belonging(word, slot, form) / (1 + 0.35 * distance)
        best = max(best, total)
    if before[1:] and before[0].low in CUES["equals"] and _belonging(before[1], slot, form):
        best += 1.0
    cue = next((w.low for w in before[:2] if w.low not in ("the", "a")), "")
    follows = after[0] if after else None
    if slot.role:
        other = "origin" if slot.role == "destination" else "destination"
        best += (cue in CUES[slot.role] or bool(before and match(before[0], slot.named))) * 1.2
        best -= (cue in CUES[other]) * 1.2
        # The unit beside the amount is the one to convert from; "how many" names the other.
        amount = any(m.unit and m.overlaps(mention.start, mention.end) for m in shaped(text))
        amount = amount or (bool(before) and before[0].text[0].isdigit())
        best += 2.5 * (amount and slot.role == "origin" and slot.kind in ("money", "unit"))
        best += bool(
            follows and follows.senses & {slot.role.upper()} and follows.text[1:] and follows.tag
        )
    elif slot.kind in ("place", "person"):
        best += 1.0 * (cue in CUES[slot.kind]) - 0.3 * (cue == "at")
    return min(best, 4)


def neighbours(text: str, mention: Mention) -> tuple[list[Word], list[Word]]:
    """The words before a mention, nearest first, and the words after it."""
    before = within(text, mention.start - 60, mention.start)[::-1]
    after = within(text, mention.end, mention.end + 40)
    return [w for w in before if w.end <= mention.start], [w for w in after if w.end > mention.end]


def _belonging(word: Word, slot: Slot, form: Form) -> float:
    """How strongly a word points to this slot rather than to its siblings."""
    if word.low == str(slot.path[-1]).lower() and word.low not in ("to", "from"):
        return 2.5
    if (word.action or not word.content) and not (slot.named & word.senses and not slot.role):
        return 0
    if len(word.low) > 3 and slot.name.startswith(word.low) and not word.senses & slot.named:
        return 2  # "user" for username
    if word.senses & slot.named:
        return 2.2 / sum(bool(word.senses & other.named) for other in form.slots)
    sharers = sum(bool(match(word, other.named | other.described)) for other in form.slots)
    strength = match(word, slot.named | slot.described)
    return strength * (0.6 if match(word, form.named) else 1.3) / max(sharers, 1)


def _quantity(text: str, mention: Mention, slot: Slot, form: Form) -> float:
    unit, about = mention.unit, slot.named | slot.described
    before, after = neighbours(text, mention)
    year = mention.value in range(1400, 2101) and text[mention.start : mention.start + 4].isdigit()
    if year and "=year" in slot.named and not str(slot.path[-1]).endswith("s"):
        return 4.5 if mention.kind == "inner" else 2.5
    if unit and slot.unit and unit.measures == slot.unit.measures:
        scales = unit.measures == "TEMPERATURE" and "degree" not in (unit.name, slot.unit.name)
        return 3 if unit == slot.unit else NEVER if scales else 2
    if unit and slot.unit:
        return -3
    if unit:
        usual = MEASURED.get(unit.measures, {unit.measures})
        if usual & slot.named or unit.measures in slot.named:
            return 2.2
        return (
            1.2 if usual & about else -1.5 if slot.kind == "id" or "COUNT" in slot.named else -0.4
        )
    counter = within(text, mention.start, mention.end)[-1:]
    counted = [w for w in counter if w.tag and w.text[-1] not in "一二三四五六七八九十百千万"]
    if counted and (match(counted[0], about) or counted[0].text[-1] in slot.description):
        return 2
    if text[mention.start].isalpha() and any(w.low in ("numbers", "integers") for w in after[:2]):
        return NEVER if len(form.slots) > 1 and len({s.kind for s in form.slots}) == 1 else 0
    if slot.named & {"COUNT", "LIMIT"} or "COUNT" in slot.described:
        things = counted or any(w.content and is_own(w, form) for w in after[:3])
        things = things or (
            "COUNT" in slot.named and any(w.content for w in after[:1] + after[2:3])
        )
        vague = text[mention.start] == "一" and not (counted and slot.required)
        if vague:
            return -1.5
        if things or (before and before[0].low in ("top", "first", "last", "前")):
            return 1.2 - 2 * year
    if not slot.numeric and re.fullmatch(r"\d{4,}", text[mention.start : mention.end]):
        return 2 if year == (slot.kind == "date") else 0.5
    if slot.kind == "id" and text[: mention.start].endswith(("#", "第")):
        return 2
    # "two numbers" and 一份报告 count what follows; they are rarely a value themselves.
    article = text[mention.start] == "一" and counted
    spelled = text[mention.start].isalpha() and not counter[0].tag if counter else False
    vague = article or (spelled and (mention.value == 1 or any(is_own(w, form) for w in after[:2])))
    return -2.5 if vague and (article or "PERSON" not in about) else -0.6 if year else 0


def _wording(text: str, words: list[Word], mention: Mention, slot: Slot) -> float:
    before, _ = neighbours(text, mention)
    kinds = slot.named | {slot.kind.upper()}
    tags = {word.tag[:2] for word in words}
    proper = mention.kind != "phrase" or bool(tags & set(PROPER_TAGS))
    example = any(word.hints & kinds for word in words) and mention.kind != "coded"
    if slot.kind == "place" and len(words) > 1 and "CITY" not in slot.named:
        example = example or "PLACE" in EXAMPLES.get(mention.value[-1], ())
    if example and not (proper and tags != {""}):
        return 2.0
    nouns = example or slot.kind not in ("place", "person")
    score = 1.0 * (proper and nouns and mention.kind == "phrase") + example
    score += NEVER * (slot.kind == "id" and len(words) > 1)
    score += 1.0 * (f"~{mention.value[-1]}" in slot.described and len(mention.value) > 1)
    counted = any(m.kind == "number" and 0 <= mention.start - m.end < 2 for m in shaped(text))
    score += 1.0 * (counted and not slot.kind and mention.kind == "phrase")
    if slot.options and all(str(value).isupper() for value, _ in slot.options):
        score += 1 if mention.value.isupper() else -1.2 * (not proper)  # its examples are codes
    if tags == {""}:  # English: capitals tell a name from a common noun
        wants_name = slot.kind in ("place", "person", "text") or bool(slot.named & NAMED)
        wants_noun = bool(slot.named & {"TYPE", "ingredient", "INGREDIENT"})
        score += 0.4 * (proper and wants_name) - 0.8 * (proper and wants_noun)
        score -= 0.6 * (wants_name and not proper and not text[1:].islower())
        located = bool(before) and before[0].low in ("in", "near")
        score -= 0.7 * (proper and located and slot.kind != "place")
    if re.match(r"[是为:：](?![多什啥哪谁几])", text[mention.end : mention.end + 2]) and not proper:
        score -= 1.5  # a label, whose value follows
    if slot.kind == "place":
        if indirect(text, mention):
            return NEVER
        whole = example and "CITY" not in slot.named
        score += 1.2 * (tags == {"ns"} or ("ns" in tags and whole))
    elif slot.kind == "person" or "NAME" in slot.named:
        score += 0.3 * (proper and len(words) == 2 and tags == {""})
        score += 0.8 * ("nr" in tags) - 0.5 * (tags == {"ns"})
    if mention.kind == "phrase":
        # A lone verb or adjective, or an English sentence's first word, is rarely a value.
        score -= 1.0 * all(tag[:1] in ("v", "a", "m", "t") for tag in tags)
        score -= 0.5 * (len(mention.value) == 1)
        score -= 0.6 * (len(words) == 1 and words[0].low.endswith(("ing", "est", "able", "ous")))
        score -= 0.7 * (not before and tags == {""} and mention.value.islower())
        score -= 0.7 * bool(before and before[0].low in ("i", "you", "we", "to") and not slot.role)
        score += 0.3 * (len(words) > 1) + 0.7 * bool(mention.value.istitle())
    return score


def indirect(text: str, mention: Mention) -> bool:
    """Whether a name only leads to a place, as in "where Ann lives" or "Ann's city"."""
    after = [word for word in within(text, mention.end, mention.end + 14) if word.content][:1]
    owner = mention.end < len(text) and text[mention.end] in "'’的住所家"
    home = any(word.senses & {"ADDRESS", "CITY", "PLACE"} for word in after)
    return text[: mention.start].lower().endswith("where ") or (owner and home)


def convert(text: str, mention: Mention, slot: Slot) -> Any:
    """The mention's value in the unit and format that the slot asks for."""
    value, hints = mention.value, f"{slot.description} {slot.schema.get('format', '')}".lower()
    if mention.kind in ("number", "inner"):
        if not slot.numeric:
            return text[mention.start : mention.end].strip("号")
        if mention.unit and slot.unit and mention.unit.measures == slot.unit.measures:
            value = value * mention.unit.size / slot.unit.size
            value = round(value) if slot.schema["type"] == "integer" and value > 20 else value
        if "万" in hints and "万" in text[mention.start : mention.end]:
            value /= 10_000
        if mention.unit == UNITS["%"] and slot.schema["type"] == "number":
            whole = slot.unit == UNITS["%"] or slot.schema.get("maximum", 0) > 1 or "100" in hints
            value = value / 100 if "decimal" in hints or not whole else value
        return tidy(value)
    if mention.kind == "date" and re.search("yyyy-|iso|date$", hints):
        return iso_date(value) or value
    if mention.kind == "time" and re.search("hh:|24|\\d\\d:\\d\\d(?! ?[ap]m)", hints):
        return "{:02}:{:02}".format(*clock(value, text))
    if mention.kind == "expression" and slot.kind == "expression":
        return arithmetic(value)
    if mention.kind == "coded":
        codes = [s[1:] for w in read(value) for s in sorted(w.senses) if s[0] == "="]
        codes = [code for code in codes if code.isupper() == (slot.kind == "money")]
        wanted = re.search("code|iso|代码", hints) or (slot.kind == "money" and hints.isascii())
        return codes[0] if codes and wanted else value
    return value
