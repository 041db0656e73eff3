"""Decide which tool a question is about, if any."""

from dataclasses import dataclass

from mock_llm.reasoner.calls.filling import Picks, fill, used
from mock_llm.reasoner.calls.lexicon import CUES, SYNONYMS, Word, match, read
from mock_llm.reasoner.calls.mentions import shaped
from mock_llm.reasoner.calls.parallel import Span, clauses
from mock_llm.reasoner.calls.phrases import names, within
from mock_llm.reasoner.calls.slots import Form
from mock_llm.reasoner.words import stem

THRESHOLD = 0.6
SHORTLIST = 4
WRITES = frozenset({"ADD", "BUY", "SEND", "SET", "DELETE"})
TITLED = frozenset({"TITLE", "PAPER", "BOOK", "MOVIE", "MUSIC"})


@dataclass(frozen=True)
class Choice:
    """A tool for a stretch of the question, with the words that point to it."""

    form: Form
    span: Span
    score: float
    evidence: tuple[str, ...]
    picks: Picks

    @property
    def complete(self) -> bool:
        """Whether every required parameter has a value."""
        return all(slot in self.picks for slot in self.form.slots if slot.required)


def ranked(forms: list[Form], text: str, span: Span) -> list[Choice]:
    """The likeliest tools, best first. Only a shortlist is worth filling in."""
    words = within(text, *span)
    weights = [(form, _weights(words, form)) for form in forms]
    weights.sort(key=lambda pair: -sum(pair[1].values()))
    choices = [_judge(form, text, span, found) for form, found in weights[:SHORTLIST]]
    return sorted(choices, key=lambda choice: -choice.score)


def _weights(words: list[Word], form: Form) -> dict[Word, float]:
    """How much each word says for the tool. Its name counts most; a repeated word counts once."""
    found: dict[str, tuple[Word, float]] = {}
    for word in words:
        weight = max(
            match(word, form.named),
            match(word, form.described) * 0.8,
            match(word, form.detail) * 0.4,
        )
        if weight and word.action and not (word.senses - WRITES - {stem(word.text)}) & form.topics:
            weight *= 0.35
        if weight:
            found.setdefault(stem(word.text), (word, weight))
    return dict(found.values())


def _judge(form: Form, text: str, span: Span, weights: dict[Word, float]) -> Choice:
    picks = fill(form, text, *span)
    words = within(text, *span)
    values = used(picks)
    quotes = [m for m in shaped(text) if m.kind == "quote"]
    outside = [w for w in words if not any(m.overlaps(w.start, w.end) for m in values + quotes)]
    weights = {
        w: x for w, x in weights.items() if not any(q.overlaps(w.start, w.end) for q in quotes)
    }
    evidence = [
        word.text for word, weight in weights.items() if weight >= max(weights.values()) / 2
    ]
    score = sum(weights.values())
    titles = [m for m in (*names(text, form), *quotes) if span[0] <= m.start < span[1]]
    titles = [m for m in titles if m.value.count(" ") > 1 or text[m.start] == "《"]
    if titles and (form.described | form.detail | form.named) & TITLED:
        score += 0.9 if "TITLE" in form.described | form.detail else 0.7
        evidence.append(titles[0].value)
    # Values that fit speak for a tool; subjects that it never mentions speak against it.
    score += min(1.2, sum(0.4 if pick.score >= 2.5 else 0.2 if pick.score >= 1.5 else 0.1 for pick in picks.values()))
    score -= 0.15 * min(2, sum(slot.required and slot not in picks for slot in form.slots))
    strange = [w for w in outside if w.content and not w.action and not match(w, form.everything)]
    score -= min(0.9, sum(0.3 if stem(w.text) in SYNONYMS else 0.15 for w in strange))
    subject = [w for w in read(form.title) if w.content and not w.action]
    asked = frozenset[str]().union(*(w.senses | w.hints for w in words))
    score -= (
        0.4 * sum(not w.senses & asked for w in subject) / max(len(subject), 1) * text.isascii()
    )
    score -= _clash(form, outside, text)
    evidence = evidence or [text[m.start : m.end] for m in values]
    return Choice(form, span, score, tuple(evidence[:3]), picks)


def _clash(form: Form, words: list[Word], text: str) -> float:
    """The cost of asking for one action from a tool that performs another."""
    verbs = [word for word in words if word.action and word.content]
    wanted = frozenset[str]().union(*(word.senses for word in verbs))
    if "DELETE" in wanted and "DELETE" not in form.everything:
        return 3
    if "DELETE" in form.actions and not wanted & form.actions:
        return 1.5
    if wanted & form.actions or not form.actions:
        return 0
    if form.actions <= WRITES:
        asks = any(word.low in CUES["wondering"] for word in words)
        return 0.7 if asks or wanted & {"GET"} and not wanted & WRITES else 0
    return 0.5 if form.actions == {"GET"} and wanted & {"ADD", "BUY", "SEND"} else 0


def is_small_talk(text: str) -> bool:
    """A greeting, thanks or a passing remark: nothing is asked for."""
    words = read(text)
    content = [word for word in words if word.content and word.low not in CUES["remark"]]
    if any(m.kind != "date" and m.value != 1 for m in shaped(text)):
        return False
    if not content or any(word.low in CUES["asking"] for word in words):
        return not content and not shaped(text)
    return any(word.low in CUES["remark"] for word in words) and not content[0].action


def choose(forms: list[Form], text: str) -> list[Choice]:
    """The tools that the question asks for: one, or one for each of its clauses."""
    whole = (0, len(text))
    best = [c for c in ranked(forms, text, whole)[:1] if c.score >= THRESHOLD]
    parts: list[Choice] = []
    for span in clauses(text, *whole) if len(forms) > 1 and best else ():
        choice = ranked(forms, text, span)[0]
        if choice.score >= THRESHOLD and (not parts or choice.form is not parts[-1].form):
            start = span[0] if parts else 0
            parts.append(Choice(choice.form, (start, span[1]), 0, (), {}))
        elif parts:
            parts[-1] = Choice(parts[-1].form, (parts[-1].span[0], span[1]), 0, (), {})
    parts = [ranked([part.form], text, part.span)[0] for part in parts]
    if len(parts) > 1 and any(part.complete for part in parts):
        # A clause that only supplies values for the best tool is not a request of its own.
        firm = [m for pick in best[0].picks.values() if pick.score >= 2 for m in pick.mentions]
        extra = [p for p in parts if p.form is not best[0].form]
        if all(_stands_alone(p, text, any(m.overlaps(*p.span) for m in firm)) for p in extra):
            return parts
    return best or _last_resort(forms, text)


def _stands_alone(part: Choice, text: str, shared: bool) -> bool:
    words = within(text, *part.span)
    named = any(match(w, part.form.named | part.form.described) and not w.action for w in words)
    return named and (part.complete and part.score > 1.2 if shared else part.score >= THRESHOLD)


def _last_resort(forms: list[Form], text: str) -> list[Choice]:
    """A general search tool takes any real question that nothing else fits."""
    words = read(text)
    wonders = any(w.low in CUES["wondering"] or "GET" in w.senses for w in words)
    content = [word for word in words if word.content and not word.action]
    chat = any(word.low in CUES["listener"] for word in words) and len(content) < 3
    chat = chat and not any("GET" in word.senses for word in words)
    general = [form for form in forms if form.general]
    if (
        not (general and wonders and content)
        or chat
        or text.rstrip("?？ ").endswith("呢")
        and len(content) < 2
    ):
        return []
    return [c for c in ranked(general, text, (0, len(text)))[:1] if c.complete]
