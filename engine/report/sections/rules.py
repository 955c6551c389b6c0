"""The rough-set check of the splits that the Rules page shows, and the smaller deck."""

from collections.abc import Iterator

from engine.analysis.rough.attributes import BIN_SIZE
from engine.analysis.rough.check import REDUCTS, REPEATS
from engine.analysis.rough.choice import (
    NO_SPLIT,
    Choice,
    RulesOptions,
    check_chosen,
    find_split,
    rules_options,
)
from engine.analysis.rough.deck import smaller_deck
from engine.analysis.rough.explanation import explain, pair_table
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.splits import classes_of
from engine.figures.splits import accuracy_chart, deck_chart
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, stage
from engine.model.text import listed
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import HEPTING, PAWLAK

METHOD = Method(
    "Splits were checked with rough sets (Pawlak, 1997), as in Hepting and Almestadi (2013). "
    f"Vectors were binned by Dcoeff with the split, and up to {BIN_SIZE} from each bin formed a "
    f"decision table. On each of {REPEATS} random halvings of the participants, rules from up to "
    f"{REDUCTS} reducts of one half classified the other. For the held-out accuracy, the vectors "
    "were binned on the training half alone.",
    (HEPTING, PAWLAK),
)


def checks(job: Job) -> Iterator[Part]:
    options = job.settings[RulesOptions.key] = rules_options(job.study)
    job.piles.require(participants=4)
    for place, choice in enumerate((options.first, options.second)):
        try:
            if choice != NO_SPLIT:
                yield from _check(job, choice, place + 1, job.step(place / 2, (place + 1) / 2))
        except PilewiseError as error:  # the other split may be fine
            yield Text(str(error), "note")


def _check(job: Job, choice: Choice, number: int, progress: Progress) -> Iterator[Part]:
    split, check = check_chosen(job.study, job.piles, choice, progress=stage(progress, 0, 0.7))
    yield Text(f"Split {number}: {split.name}", "heading")
    for side in (0, 1):
        people = zip(check.piles.participants, check.bits, strict=True)
        yield Text(f"Class {side}: {listed([name for name, bit in people if bit == side], 100)}.")
    yield Text(f"{check.summary} {follows_pile_count(check.piles, check.bits).sentence}")
    yield from notes(check.notes)
    yield METHOD
    caption = "Accuracy by bin of Dcoeff. Trust the held-out figure: the other flatters any split."
    yield Listing(f"Split {number} accuracy", check.table(), caption)
    if check.filled_bins:
        yield Figure("Accuracy against Dcoeff.", lambda: accuracy_chart(check), 6.5)
    found = explain(check, progress=stage(progress, 0.7, 1))
    caption = f"A reduct of the bin {found.bin.name}. {found.sentence()}"
    yield Listing(f"Split {number} reduct", pair_table(found.pairs()), caption, card_columns=2)
    caption = "Its rules, and how many participants of each class meet them."
    yield Listing(f"Split {number} rules", found.table(), caption, rows=12)


def deck(job: Job) -> Iterator[Part]:
    options = job.settings[RulesOptions.key] = rules_options(job.study)
    job.piles.require(participants=4)
    split = find_split(job.study, job.piles, options.first, progress=job.step(0, 0.2))
    size = options.size_for(job.piles.n)
    found = smaller_deck(
        *classes_of(job.piles, split), size, options.seed, progress=job.step(0.2, 1)
    )
    yield Text(
        f"The cards that best keep the evidence for the split “{split.name}”, the most telling "
        f"first: {listed(found.cards, 400)}."
    )
    yield Text(found.sentence)
    yield Listing("Smaller deck", found.table())
    if found.accuracy is not None:
        yield Figure("The chosen deck beside random decks.", lambda: deck_chart(found), 6)
        yield Listing("Smaller deck accuracy", found.scores())
        yield Method(
            f"A deck of {size} cards was chosen to keep the evidence for the split, and compared "
            f"with {len(found.random_accuracies)} random decks by cross-validation."
        )
