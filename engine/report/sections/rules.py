"""The rough-set check of the splits that the Rules page shows, and the smaller deck."""

from collections.abc import Iterator

from engine.analysis.rough.attributes import BIN_SIZE
from engine.analysis.rough.check import REDUCTS, REPEATS
from engine.analysis.rough.checked import check_chosen
from engine.analysis.rough.choice import Choice, Max, Min, RulesOptions, rules_options
from engine.analysis.rough.explanation import explain, pair_table
from engine.analysis.rough.shuffled import shuffle_count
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
    yield Text(" ".join(checked.sentences(shuffled)))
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
    yield Figure("Accuracy against Dcoeff.", lambda: accuracy_chart(check, shuffled), 6.5)
    found = explain(check, progress=stage(progress, 0.8, 1))
    picture = reduct_picture(found, split.name, job.study)
    caption = f"A reduct for {split.name}, and its rules. {found.sentence()}"
    row_cm = 3.8 if job.photos and picture.has_photos else 2.35
    height_cm = row_cm * len(picture.rows) + 0.43 * len(picture.rules) + 1.5
    yield Figure(caption, lambda: picture, min(21, height_cm))
    yield Listing(f"Split {number} reduct", pair_table(found.pairs()))
    yield Listing(f"Split {number} rules", found.table())


def deck(job: Job) -> Iterator[Part]:
    options = job.settings[RulesOptions.key] = rules_options(job.study)
    job.piles.require(participants=4)
    checked = check_chosen(job.study, job.piles, options.first, progress=job.step(0, 0.2))
    size = options.size_for(job.piles.n)
    found = checked.deck(size, job.step(0.2, 1))
    yield Text(" ".join(checked.deck_sentences(found)))
    yield Text(
        f"The deck for “{checked.split.name}”, in the order of choice: {listed(found.cards, 400)}."
    )
    yield Listing("Smaller deck", found.table())
    if found.accuracy is not None:
        yield Figure("The chosen deck beside random decks.", lambda: deck_chart(found), 6)
        yield Listing("Smaller deck accuracy", found.scores())
        yield Method(
            f"A deck of {size} cards was chosen to keep the evidence for the split "
            f"“{checked.split.name}”, and compared with {len(found.random_accuracies)} random "
            "decks by cross-validation, with both classes counting equally. The deck may hold "
            "the pair that defines the split, so its accuracy is no evidence of groups."
        )
