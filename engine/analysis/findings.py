"""A researcher's questions, each answered from the verdict of the analysis that bears on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.analysis.agreement import adjusted_rand
from engine.analysis.chance import against_chance
from engine.analysis.clusters.consensus_piles import consensus_piles
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.groups.every_attribute import compare_by_each
from engine.analysis.people.explanation import explain
from engine.analysis.people.reliability import EnoughOptions, reliability
from engine.analysis.people.screening import screen
from engine.analysis.scope import scope_of
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.analysis.summary import omissions, size_sentence
from engine.analysis.verdict import Strength, Verdict
from engine.model import values
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.settings import options_of
from engine.model.study import Study
from engine.model.tables import Table, make_table

STRENGTHS: tuple[Strength, ...] = ("clear", "weak", "none", "unknown")
EVIDENCE = ("Clear evidence", "Some evidence", "No evidence", "Cannot tell")


class Topic(NamedTuple):
    question: str
    answer: Callable[[Study, Piles, Progress], Verdict]
    words: tuple[str, ...] = EVIDENCE  # for each of STRENGTHS


@dataclass(frozen=True)
class Finding:
    topic: str
    evidence: Strength
    text: str

    @property
    def question(self) -> str:
        return TOPICS[self.topic].question

    @property
    def strength(self) -> str:
        """In words."""
        return TOPICS[self.topic].words[STRENGTHS.index(self.evidence)]


def findings(study: Study, piles: Piles, *, progress: Progress = no_progress) -> list[Finding]:
    """An answer to each question, even if it is only that the study cannot tell."""
    steps = (stage(progress, k / len(TOPICS), (k + 1) / len(TOPICS)) for k in range(len(TOPICS)))
    return [finding(study, piles, topic, step) for topic, step in zip(TOPICS, steps, strict=True)]


def finding(study: Study, piles: Piles, topic: str, progress: Progress = no_progress) -> Finding:
    try:
        verdict = TOPICS[topic].answer(study, piles, progress)
    except PilewiseError as error:
        verdict = Verdict("unknown", str(error))
    return Finding(topic, verdict.evidence, verdict.text)


def in_words(found: Iterable[Finding]) -> str:
    return "\n\n".join(f"{each.question} {each.strength}.\n{each.text}" for each in found)


def findings_table(found: list[Finding]) -> Table:
    return make_table(
        {
            "question": [each.question for each in found],
            "evidence": [each.strength for each in found],
            "answer": [each.text for each in found],
        }
    )


def _data(study: Study, piles: Piles, progress: Progress) -> Verdict:
    found = screen(study, piles, progress=progress)
    left_out = omissions(study)
    if (piles.n, piles.m) != (len(study.analysed_cards), len(study.analysed)):
        left_out += [note.strip() for note in scope_of(Piles.of(study)).notes(how_to_choose="")]
    sentences = [size_sentence(piles), *left_out, found.verdict.text, *found.notes]
    return Verdict(found.verdict.evidence, " ".join(sentences))


def _agreement(study: Study, piles: Piles, progress: Progress) -> Verdict:
    piles.require()
    chance = against_chance(piles, progress=stage(progress, 0, 0.5))
    if chance.evidence == "unknown":
        return chance
    between = adjusted_rand(piles, progress=stage(progress, 0.5, 1)).between_people
    size = (
        f" On a scale from 0 (chance) to 1 (the same piles), two people agree at "
        f"{np.mean(between):z.2f} on average (adjusted Rand). Free sorts mostly give 0.05 to 0.4."
        if len(between)
        else ""
    )
    return Verdict(chance.evidence, chance.text + size)


def _enough(study: Study, piles: Piles, progress: Progress) -> Verdict:
    return reliability(piles, progress=progress).verdict(options_of(study, EnoughOptions).level)


def _clusters(study: Study, piles: Piles, progress: Progress) -> Verdict:
    options = options_of(study, ClusterOptions)
    found = consensus_piles(piles, options, True, study.merged_labels, progress=progress)
    return found.finding(values.known_of_cards(study, piles))


def _strategies(study: Study, piles: Piles, progress: Progress) -> Verdict:
    found = find_strategies(piles, as_suggested(study), progress=progress)
    return Verdict(found.verdict.evidence, " ".join([found.verdict.text, *found.notes]))


def _attributes(study: Study, piles: Piles, progress: Progress) -> Verdict:
    verdicts = explain(study, piles, as_suggested(study), progress=progress).verdicts
    strongest = min((each.evidence for each in verdicts), key=STRENGTHS.index)
    return Verdict(strongest, " ".join(each.text for each in verdicts))


def _groups(study: Study, piles: Piles, progress: Progress) -> Verdict:
    return compare_by_each(study, piles, progress=progress).verdict


def as_suggested(study: Study) -> StrategyOptions:
    """A number of groups that the user asked for is no finding."""
    return StrategyOptions(None, options_of(study, StrategyOptions).seed)


TOPICS = {
    "data": Topic(
        "Is the data sound?", _data, ("", "Worth a look", "Nothing stands out", "Cannot tell")
    ),
    "agreement": Topic("Do people agree?", _agreement),
    "enough": Topic(
        "Did you run enough people?",
        _enough,
        ("Enough", "Probably enough", "Not yet", "Cannot tell"),
    ),
    "clusters": Topic("Which cards go together?", _clusters),
    "strategies": Topic("Do people sort in different ways?", _strategies),
    "attributes": Topic("What did they sort on?", _attributes),
    "groups": Topic("Do your groups or conditions differ?", _groups),
}
