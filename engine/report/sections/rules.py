"""The rough-set check of the splits that the Rules page shows, and the smaller deck."""

from collections.abc import Iterator

from engine.analysis.rough.attributes import BIN_SIZE
from engine.analysis.rough.check import REDUCTS, REPEATS
from engine.analysis.rough.checked import check_chosen
from engine.analysis.rough.choice import Choice, Max, Min, RulesOptions, rules_options
from engine.analysis.rough.deck import MOST_TELLING
from engine.analysis.rough.explanation import explain, pair_table
from engine.analysis.rough.shuffled import shuffle_count
from engine.figures.pile_sheet import PileSheet, plain_pile
from engine.figures.reduct import reduct_picture
from engine.figures.splits import accuracy_chart, deck_chart
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, stage
from engine.model.text import counted, listed
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import HEPTING, PAWLAK

METHOD = Method(
    "Splits were checked with rough sets (Pawlak, 1997), as in Hepting and Almestadi (2013). "
    f"Vectors were binned by Dcoeff with the split, and up to {BIN_SIZE} from each bin formed a "
    f"decision table. On each of {REPEATS} random halvings of the participants, rules from up to "
    f"{REDUCTS} reducts of one half classified the other. For the held-out accuracy, the vectors "
    "were binned on the training half alone. A split's own pairs were never attributes. "
    "Accuracy is among those whom some rule covered, and coverage is their share.",
    (HEPTING, PAWLAK),
)


def checks(job: Job) -> Iterator[Part]:
    options = job.settings[RulesOptions.key] = rules_options(job.study)
    job.piles.require(participants=4)
    choices = list(dict.fromkeys([*options.choices, Max(), Min()]))  # the paper's two, always
    for place, choice in enumerate(choices):
        try:
            step = job.step(place / len(choices), (place + 1) / len(choices))
            yield from _check(job, choice, place + 1, step)
        except PilewiseError as error:  # the other splits may be fine
            yield Text(str(error), "note")


def _check(job: Job, choice: Choice, number: int, progress: Progress) -> Iterator[Part]:
    checked = check_chosen(job.study, job.piles, choice, progress=stage(progress, 0, 0.5))
    split, check, shuffled = (
        checked.split,
        checked.check,
        checked.shuffled(stage(progress, 0.5, 0.8)),
    )
    yield Text(f"Split {number}: {split.name}", "heading")
    for side in (0, 1):
        people = zip(check.piles.participants, check.bits, strict=True)
        yield Text(f"Class {side}: {listed([name for name, bit in people if bit == side], 100)}.")
    yield Text(" ".join([check.summary, *checked.sentences(shuffled)]))
    yield from notes(check.notes)
    yield METHOD
    if checked.recipe:
        yield Method(
            "Splits that were found in the same sorts on which they were checked have optimistic "
            "accuracies, held out or not, which are no test for groups. For comparison, each was "
            f"found again in {counted(shuffle_count(check.piles), 'shuffle')} of the sorts, "
            "with its classes weighted to the sizes of the real ones."
        )
    caption = "Accuracy by bin of Dcoeff, beside the number of vectors in each bin."
    caption += " A bin with few vectors, or none, has a held-out figure from only a few halvings."
    table = check.table(shuffled)
    if not job.tables_only:  # a page has no room for them
        table = table.drop(columns=["held-out coverage", "held-out halvings"])
    yield Listing(f"Split {number} accuracy", table, caption)
    if not check.filled_bins:
        return
    yield Figure("Accuracy against Dcoeff.", lambda: accuracy_chart(check, shuffled))
    found = explain(check, progress=stage(progress, 0.8, 1))
    picture = reduct_picture(found, split.name, job.study)
    caption = f"A reduct for {split.name}, and its rules. {found.sentence()}"
    yield Figure(caption, lambda: picture)
    yield Listing(f"Split {number} reduct", pair_table(found.pairs()))
    yield Listing(f"Split {number} rules", found.table())


def deck(job: Job) -> Iterator[Part]:
    options = job.settings[RulesOptions.key] = rules_options(job.study)
    job.piles.require(participants=4)
    checked = check_chosen(job.study, job.piles, options.first, progress=job.step(0, 0.2))
    size = options.size_for(job.piles.n)
    found = checked.deck(size, job.step(0.2, 0.8))
    yield Text(" ".join(checked.deck_sentences(found)))
    sheet = PileSheet((plain_pile(job.study, "", found.cards, MOST_TELLING),))
    yield Figure(
        f"The deck for “{checked.split.name}”.", lambda: sheet.with_at_most(job.most_cards)
    )
    yield Listing("Smaller deck", found.table())
    if found.accuracy is not None:
        by_size = checked.accuracy_by_size(size, job.step(0.8, 1))
        caption = "Accuracy against the size of the deck. The band spans the random decks."
        yield Figure(caption, lambda: deck_chart(by_size, found))
        yield Listing("Accuracy by size of deck", by_size)
        yield Listing("Smaller deck accuracy", found.scores())
        yield Method(
            f"A deck of {size} cards was chosen to keep the evidence for the split "
            f"“{checked.split.name}”, and compared with {len(found.random_accuracies)} random "
            "decks by cross-validation, with both classes counting equally. The deck may hold "
            "the pair that defines the split, so its accuracy is no evidence of groups."
        )
    if checked.balance:
        yield Method(
            f"The chosen and the random decks were balanced on {listed([*checked.balance], 20)}: "
            "only cards with the commonest values could be dropped."
        )
