"""Who is who in a format-1 study, as far as the sentences of its history tell."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from engine.model.facts import ENTRIES
from engine.model.history import Change
from engine.model.keys import CARD, PERSON, SORT, derived_key, digest
from engine.model.lineage import PRESENT, Edit, Lineage, Trace

_ENTRY = re.compile(
    r"(.+?)(, second entry)?: ((?:Put|Enter|Start|Unreadable|Label|Count|Unknown|Move|Go to|Merge"
    r"|Take out|Split|Finish|Reopen|Settle|Keep|Drop|Ignore|Mark|start a|drop the|settle|the two)"
    r" .*)",
    re.DOTALL,
)
_CARDS_IN_A_DEED = re.compile(
    r"(Put |Enter (?!\d+ at once)|Move |Take out |Split the pile at |Keep |Mark |Settle .*? is )"
    r"(.+?)((?: and [\d,]+ more)?(?:(?: again)? in pile \d+| to pile \d+| where it was| once"
    r"| unrecorded \(.*\))?)"
)
_RENAME = re.compile(r"Rename (participant|card) (.+) to (.+)")
_REMOVE = re.compile(r"(Remove [\d,]+ (participant|card)s?) \((.*?)(?: and [\d,]+ more)?\)")
_ABOUT_ONE = re.compile(
    r"((Add|Leave out|Use|Set .+? of) (participant|card) )(.+?)((?: to “.*”)?)", re.DOTALL
)


def sort_key(person_key: str) -> str:
    return derived_key(SORT, person_key)


class _Names:
    """The key behind each ID, at one point of the history."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._keys: dict[str, str] = {}
        self._issued: set[str] = set()

    def key(self, name: str, *origin: str) -> str:
        if name not in self._keys:
            key = derived_key(self._kind, name, *origin)
            while key in self._issued:  # the ID was someone else's before
                key = derived_key(self._kind, key)
            self._keys[name] = key
            self._issued.add(key)
        return self._keys[name]

    def known(self, name: str) -> str | None:
        return self._keys.get(name)

    def release(self, name: str) -> None:
        self._keys.pop(name, None)

    def rename(self, old: str, new: str) -> str:
        self._keys[new] = self.key(old)
        self.release(old)
        return self._keys[new]


class Past:
    """`history` has keys in place of the IDs. Each line that matters to a merge is an edit."""

    def __init__(self, lines: Iterable[Change]) -> None:
        self.people, self.cards = _Names(PERSON), _Names(CARD)
        self._traces: dict[str, Trace] = {}
        self._seen: dict[str, int] = {}
        self._removed: set[str] = set()
        self._revisited: set[str] = set()
        self.history = [self._read(line) for line in lines]

    def lineage(self, present: Collection[str]) -> Lineage:
        traces = dict(self._traces)
        for key in self._removed.difference(present):
            marks = traces.get(sort_key(key), Trace()).marks
            traces[key] = replace(traces[key], marks=marks, removed=True)
        return Lineage(self._seen, traces)

    def _read(self, line: Change) -> Change:
        verb = line.what[:7] if line.what.startswith(("Undid: ", "Redid: ")) else ""
        return line._replace(what=verb + self._deed(line, line.what.removeprefix(verb), verb))

    def _deed(self, line: Change, deed: str, verb: str) -> str:
        if deed.startswith(("Set the title to ", "Import ")):  # any text may follow
            return deed
        if found := _RENAME.fullmatch(deed):
            noun, old, new = found.groups()
            old, new = (new, old) if verb == "Undid: " else (old, new)
            self._note(key := self._names(noun).rename(old, new), "id", line)
            return f"Rename {noun} {key}"
        if found := _REMOVE.fullmatch(deed):
            for name in found[3].split(", ") if found[2] == "participant" else ():
                self._note(key := self.people.key(name), PRESENT, line)
                (self._removed.discard if verb == "Undid: " else self._removed.add)(key)
            return found[1]
        if found := _ABOUT_ONE.fullmatch(deed):
            start, action, noun, name, end = found.groups()
            if action == "Add" and not verb:
                self._add(name, line)
            return start + self._names(noun).key(name) + end
        if found := _ENTRY.fullmatch(deed):
            key = sort_key(self.people.key(found[1]))
            self._enter(key, found[3], line)
            return f"{key}{found[2] or ''}: {self._with_card_keys(found[3])}"
        return deed

    def _add(self, name: str, line: Change) -> None:
        """The line's time tells apart the people whom two laptops added under one ID."""
        if self.people.known(name) in self._removed:
            self.people.release(name)
        if not self.people.known(name):
            self._note(self.people.key(name, *line), PRESENT, line)

    def _enter(self, key: str, deed: str, line: Change) -> None:
        """Going on with an entry needs no note: one copy is then a stage of the other."""
        if deed.startswith("Reopen"):
            self._revisited.add(key)
        elif key not in self._traces and deed.startswith(("Put", "Enter")):
            self._traces[key] = Trace(marks=frozenset([digest(*line)]))
        if key in self._revisited:
            self._note(key, ENTRIES, line)

    def _with_card_keys(self, deed: str) -> str:
        if not (found := _CARDS_IN_A_DEED.fullmatch(deed)):
            return deed
        return found[1] + ", ".join(map(self.cards.key, found[2].split(", "))) + found[3]

    def _names(self, noun: str) -> _Names:
        return self.cards if noun == "card" else self.people

    def _note(self, key: str, fact: str, line: Change) -> None:
        edit, trace = Edit(digest(*line), 1), self._traces.get(key, Trace())
        self._seen[edit.hand] = edit.number
        self._traces[key] = replace(trace, edits={**trace.edits, fact: edit})
