"""See when one question asks for the same tool more than once."""

import re
from dataclasses import replace
from itertools import islice, product

from mock_llm.reasoner.calls.filling import (
    Pick,
    Picks,
    candidates,
    fill,
    is_free,
    listed,
    pairs_of,
    used,
)
from mock_llm.reasoner.calls.lexicon import CUES, read
from mock_llm.reasoner.calls.mentions import shaped
from mock_llm.reasoner.calls.phrases import within
from mock_llm.reasoner.calls.slots import FREE_TEXT, Form

MAX_CALLS = 12
MAX_CLAUSES = 24
Span = tuple[int, int]


def clauses(text: str, start: int, end: int) -> list[Span]:
    """Cut at punctuation and at words such as "and", but never inside a quote or a date."""
    cuts = [start]
    for word in read(text):
        inside = any(m.start < word.end < m.end for m in shaped(text))
        if word.low in CUES["sequence"] and start < word.start and word.end < end and not inside:
            cuts.append(word.end if word.mark else word.start)
    cuts = sorted(set(cuts))[:MAX_CLAUSES]
    return list(zip(cuts, [*cuts[1:], end], strict=True))


def fillings(form: Form, text: str, start: int, end: int) -> list[Picks]:
    """One filling for each call. The reading that explains the most values wins."""
    whole = fill(form, text, start, end)
    if any(0 in slot.path for slot in form.slots):
        return [whole]  # a tool that takes a list of records needs only one call
    readings = [
        [whole],
        _by_list(form, text, whole, start, end),
        _by_clause(form, text, start, end),
    ]
    return max(readings, key=lambda calls: len({m.start for picks in calls for m in used(picks)}))


def _by_list(form: Form, text: str, whole: Picks, start: int, end: int) -> list[Picks]:
    """A call for each item of "in Rome and Oslo". Lists of equal length pair up."""
    pairs = [p for p in pairs_of(form, text) if start <= p.mentions[0].start < end]
    lists: list[list[Pick]] = []
    for slot, pick in whole.items():
        if pick.mentions[0].kind == "text":
            run = _items(pick, text)
        else:
            alike = [p for p in pairs if _alike(p, pick) and pick.score > 0.5]
            run = [pick] if slot.many else listed(pick, alike, whole, text)
        between = text[run[0].mentions[0].end : run[-1].mentions[0].start]
        closed = (
            pick.mentions[0].kind == "text"
            or re.search(r"\b(?:and|or)\b|[&、和与跟及或]", between)
            or len(run) > 2
        )
        lists.append(run if closed else [pick])
    longest = max(map(len, lists), default=1)
    if all(len(run) in (1, longest) for run in lists):
        rows = [[run[i % len(run)] for run in lists] for i in range(longest)]
    else:
        rows = [list(row) for row in islice(product(*lists), MAX_CALLS)]
    return [{pick.slot: pick for pick in row} for row in rows[:MAX_CALLS]]


def _items(pick: Pick, text: str) -> list[Pick]:
    """Split free text into several, if it is a list of tasks or the question counts its parts."""
    mention = pick.mentions[0]
    parts = list(re.finditer(r"(?:(?!\band\b)[^,、和])+", re.sub(r"\band\b", ",,,", mention.value)))
    parts = [part for part in parts if part[0].strip()]
    counted = any(m.value == len(parts) and m.end <= mention.start for m in shaped(text))
    if pick.slot.many or not (counted or "、" in mention.value or re.search("分别|each", text)):
        return [pick]
    spans = [
        replace(mention, start=mention.start + part.start(), end=mention.start + part.end())
        for part in parts
    ]
    items = zip(parts, spans, strict=True)
    return [replace(pick, value=p[0].strip(), mentions=(m,)) for p, m in items] or [pick]


def _alike(a: Pick, b: Pick) -> bool:
    x, y = a.mentions[0], b.mentions[0]
    wordy = {"name", "phrase", "region", "option", "example"}
    if x.kind != y.kind and {x.kind, y.kind} <= wordy:
        return str(x.value)[:1].isupper() == str(y.value)[:1].isupper() or "option" in (
            x.kind,
            y.kind,
        )
    return x.kind == y.kind


def _by_clause(form: Form, text: str, start: int, end: int) -> list[Picks]:
    """Start a new call at each clause that gives a second value for a slot already filled."""
    groups: list[Span] = []
    for left, right in clauses(text, start, end):
        if groups and not _repeats(form, text, groups[-1][0], left, right):
            left = groups.pop()[0]
        groups.append((left, right))
    if len(groups) < 2:
        return []
    calls = [fill(form, text, *groups[0])]
    for span in groups[1:MAX_CALLS]:
        calls.append(calls[-1] | revision(form, text, span, calls[-1]))
    # What is said once, at the end, holds for every call: "Rome and Oslo, in March".
    shared = {s: p for s, p in calls[-1].items() if s.kind != "boolean" or s.required}
    return [shared | picks for picks in calls]


def _repeats(form: Form, text: str, start: int, middle: int, end: int) -> bool:
    before, together = fill(form, text, start, middle), fill(form, text, start, end)
    mine = fill(form, text, middle, end)
    if re.fullmatch(r" ?[A-Z][\w ]*\W*", text[middle:end]) and text[middle - 1] == ",":
        return False  # a bare name after a comma says where the one before it is
    for pick in candidates(form, text):
        old, mention = before.get(pick.slot), pick.mentions[0]
        if old and middle <= mention.start < end and _alike(pick, old) and old.value != pick.value:
            spare = is_free(pick, together) or is_free(old, together)
            if (
                spare
                and _firm(pick)
                and _firm(old)
                and mention.unit in (None, old.mentions[0].unit)
            ):
                again = len(mine.keys() & before.keys())
                slack = 1.3 if len(within(text, old.mentions[0].end, mention.start)) < 7 else 0.4
                if not pick.slot.many and (abs(pick.score - old.score) <= slack or again > 1):
                    return True
    return False


def _firm(pick: Pick) -> bool:
    """Whether a value is sure enough to justify a call of its own."""
    kind = pick.mentions[0].kind
    return pick.score >= {"phrase": 2.6, "example": 2.6, "switch": 9, "option": 3.3}.get(kind, 1)


def revision(form: Form, text: str, span: Span, earlier: Picks) -> Picks:
    """The values that a fragment such as "and for 300?" changes in an earlier call."""
    picks = dict(fill(form, text, *span))
    if len(picks) == 1:
        [lone] = picks.values()
        rivals = [
            p for p in pairs_of(form, text) if p.mentions == lone.mentions and not p.slot.many
        ]
        best = max([lone, *rivals], key=lambda pick: pick.score + _likeness(pick, earlier))
        picks = {best.slot: best}
    for pick in pairs_of(form, text):  # a slot that was in use needs less evidence
        inside = span[0] <= pick.mentions[0].start < span[1] and pick.score >= 0.5
        solid = pick.mentions[0].kind not in ("phrase", "list") and pick.slot not in picks
        if inside and solid and pick.slot in earlier and is_free(pick, picks):
            picks[pick.slot] = replace(pick, value=[pick.value]) if pick.slot.many else pick
    firm = {
        slot: pick
        for slot, pick in picks.items()
        if slot not in earlier
        or pick.score > 1.5
        or any(m.end == pick.mentions[0].start for m in used(picks))
        or not (pick.mentions[0].kind == "phrase" or slot.kind in FREE_TEXT)
    }
    return firm or picks


def _likeness(pick: Pick, earlier: Picks) -> float:
    """A lone new value replaces the one it resembles, and a destination rather than an origin."""
    if pick.slot not in earlier:
        return 0
    old, new = earlier[pick.slot].value, pick.value
    if pick.slot.numeric and isinstance(old, int | float) and 0 < old < 1e30 and new > 0:
        alike = min(old, new) / max(old, new)
    else:
        alike = 0.8 * (str(old)[:1].isupper() == str(new)[:1].isupper() and str(new).isascii())
        alike += 0.5 * (str(old)[-1:] == str(new)[-1:] and not str(new).isascii())
    return alike + 0.3 - 0.5 * (pick.slot.role == "origin" and not pick.slot.numeric)
