"""Words with their meanings attached, looked up in vocabulary.toml."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mock_llm.reasoner.words import STOP_WORDS, Token, bare, spaced, stem, tokens

VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
PROPER_TAGS = ("ns", "nr", "nrt", "nrfg", "nt", "nz")  # places, people, organisations, others
Senses = frozenset[str]


class Unit(NamedTuple):
    """A unit of measure, such as ("km", "length", 1000)."""

    name: str
    measures: str
    size: float = 1


def _key(entry: str) -> str:
    return "".join(map(stem, entry.split("_")))


def _index(groups: Iterable[tuple[str, str]]) -> dict[str, Senses]:
    index = defaultdict(set)
    for concept, entries in groups:
        for entry in entries.split():
            index[_key(entry)].add(concept)
    return {key: frozenset(concepts) for key, concepts in index.items()}


def _groups(table: str) -> list[tuple[str, str]]:
    return [(line.split()[0].upper(), line) for line in VOCABULARY[table].strip().split("\n")]


# A concept is written in capitals, so that it never collides with a word.
CODES = [
    (kind.upper(), code, names)
    for kind, table in VOCABULARY["codes"].items()
    for code, names in table.items()
]
UNITS = {
    _key(name): Unit(names.split()[0], measures.upper(), size)
    for measures, table in VOCABULARY["units"].items()
    for names, size in table.items()
    for name in names.split()
}
ACTIONS = frozenset(concept for concept, _ in _groups("actions"))
SYNONYMS = _index(
    _groups("actions")
    + _groups("synonyms")
    + [(f"={code}", f"{names} {code if kind == 'MONEY' else ''}") for kind, code, names in CODES]
    + [(f"={unit.name}", key) for key, unit in UNITS.items() if len(key) > 1 or not key.isascii()]
)
EXAMPLES = _index(
    [(concept.upper(), entries) for concept, entries in VOCABULARY["examples"].items()]
    + [(kind, f"{names} {code if kind == 'MONEY' else ''}") for kind, code, names in CODES]
)
FILLER = STOP_WORDS | frozenset(VOCABULARY["filler"].split())
CUES = {name: frozenset(entries.split()) for name, entries in VOCABULARY["cues"].items()}
KNOWN = FILLER | SYNONYMS.keys() | EXAMPLES.keys()


@dataclass(frozen=True)
class Word:
    """A word in its place. `senses` are what it means; `hints` are what it only suggests."""

    text: str
    start: int
    end: int
    tag: str
    low: str
    senses: Senses
    hints: Senses

    @property
    def mark(self) -> bool:
        """Whether this is punctuation."""
        return not self.text[0].isalnum()

    @property
    def content(self) -> bool:
        """Whether this word says something about the subject."""
        return self.text[0].isalpha() and self.low not in FILLER

    @property
    def action(self) -> bool:
        """Whether this is one of the verbs that many tools share, such as "get"."""
        return not self.senses.isdisjoint(ACTIONS)


@lru_cache(maxsize=4096)
def read(text: str) -> tuple[Word, ...]:
    """Look up every word of a text."""
    found = [part for token in tokens(text) for part in _unglue(token)]
    stems = ["", *(stem(token.text) for token in found), ""]
    result = []
    for i, (word, start, tag) in enumerate(found):
        before, key, after = stems[i : i + 3]
        keys = [key] + [a + b for a, b in ((before, key), (key, after)) if a and b]
        senses = {key}.union(*(SYNONYMS.get(k, ()) for k in keys))
        hints = set[str]().union(*(EXAMPLES.get(k, ()) for k in keys))
        if tag:  # a Chinese compound suggests its parts, and the last character is its head
            parts = [word[j : j + 2] for j in range(len(word) - 1)]
            parts += [] if tag in PROPER_TAGS or word in KNOWN else [word[-1]]
            hints = hints.union(parts, *(SYNONYMS.get(part, ()) for part in parts))
        end = start + len(word)
        result.append(Word(word, start, end, tag, bare(word), frozenset(senses), frozenset(hints)))
    return tuple(result)


def _unglue(token: Token) -> Iterator[Token]:
    """Split a Chinese word that is only known words run together, as in 查下 or 开灯."""
    text, start, tag = token
    if tag and text not in KNOWN and (len(text) > 2 or tag not in PROPER_TAGS):
        for cut in range(len(text) - 1, 0, -1):
            head, tail = text[:cut], text[cut:]
            noun = tag.startswith("n") and len(text) == 2 and not SYNONYMS.get(head, set()) & VERBS
            if head in KNOWN and tail in KNOWN and not noun:
                yield from (Token(head, start, tag), Token(tail, start + cut, tag))
                return
    yield token


VERBS = ACTIONS | {"ON", "OFF", "PLAY"}


@lru_cache(maxsize=4096)
def meaning(text: str) -> Senses:
    """Everything that the content words of a name or description mean."""
    return senses_of(word for word in read(spaced(text)) if word.content)


def senses_of(words: Iterable[Word]) -> Senses:
    """The senses of these words. A Chinese compound also counts as its two-character parts."""
    found: set[str] = set()
    for word in words:
        found |= word.senses
        if word.tag and len(word.text) > 2:
            found |= word.hints
    return frozenset(found)


def match(word: Word, senses: Senses) -> float:
    """How well a word matches: 1 for the word or a synonym, less for a hint, else 0."""
    if not word.senses.isdisjoint(senses):
        return 1.0 if word.content or word.senses & senses - {stem(word.text)} & PHRASAL else 0.0
    return 0.7 if word.content and not word.hints.isdisjoint(senses) else 0.0


# Concepts that can be said with function words alone: "how much", 多少钱, 怎么做.
PHRASAL = frozenset({"PRICE", "RECIPE", "TRANSLATE", "ROUTE", "DAILY", "TRACK"})
