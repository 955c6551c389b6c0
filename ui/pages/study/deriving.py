"""New attributes from what is there: part of the ID, or ranges of a number."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.model import edits, values
from engine.model.errors import PilewiseError
from engine.model.filters import Filtered
from engine.model.joining import join_people
from engine.model.study import SortRow
from engine.model.text import listed
from ui.state.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import captioned, choice, label


def from_part_of_id(session: Session, roster: Filtered) -> None:
    items = edits.members(session.document.study, roster)
    parts = values.parts_of_ids([i.person.id if isinstance(i, SortRow) else i.id for i in items])
    if not parts:
        raise PilewiseError("No part of the IDs differs from one to the next.")
    part = choice("Part", ((listed(sorted(set(own)), 4), k) for k, own in enumerate(parts)))
    part.setMaximumWidth(400)
    controls = [captioned("The part that reads", part)]
    _ask(session, roster, controls, [part.currentIndexChanged], lambda: parts[part.currentData()])


def join_by_part_of_id(session: Session) -> None:
    study = session.document.study
    ids = [person.id for person in study.participants]
    ways = values.ids_as_person_and_rest(ids)
    if not ways:
        raise PilewiseError("No part of the IDs comes again, as J1 does in J1_a and J1_b.")
    names = (listed(list(dict.fromkeys(who for who, _ in way)), 3) for way in ways)
    part = choice("Person", ((text, k) for k, text in enumerate(names)))
    question = label(
        "Sorts whose IDs share this part become one person's. The rest becomes the condition."
    )
    if dialogs.Dialog(session.window, "Sorts by one person", "Join", question, part).ask():
        joined = join_people(study, dict(zip(ids, ways[part.currentData()], strict=True)))
        session.document.apply("Join the sorts of each person", joined)


def from_ranges(session: Session, roster: Filtered) -> None:
    items = edits.members(session.document.study, roster)
    texts = {n: [i.attributes.get(n, "") for i in items] for n in edits.attribute_names(items)}
    numbers = {n: own for n in texts if (own := values.as_numbers(texts[n])) is not None}
    if not numbers:
        words = [
            f"{n} has {listed(odd)}" for n in texts if (odd := values.words_among_numbers(texts[n]))
        ]
        raise PilewiseError(". ".join(["No attribute holds only numbers", *words]) + ".")
    source, cuts = choice("Number", ((name, name) for name in numbers)), QLineEdit()

    def suggest() -> None:
        own = numbers[source.currentData()]
        cuts.setText(f"{own[own > np.nanmedian(own)].min(initial=np.nanmax(own)):.10g}")

    def made() -> values.Texts:
        has_fractions = np.nan_to_num(numbers[source.currentData()] % 1).any()
        typed = re.split(r",?\s+|;" if has_fractions else r"[,;\s]", cuts.text().strip())
        if (at := values.as_numbers([each for each in typed if each])) is None:
            raise PilewiseError("Type one number or more, with spaces between them: 30 50.")
        return values.in_ranges(texts[source.currentData()], at[~np.isnan(at)].tolist())

    suggest()
    source.currentIndexChanged.connect(suggest)
    controls = [captioned("Cut", source), captioned("Start a range at each of", cuts)]
    _ask(session, roster, controls, [source.currentIndexChanged, cuts.textChanged], made)


def _ask(
    session: Session,
    roster: Filtered,
    controls: list[QWidget],
    changes: list[SignalInstance],
    made: Callable[[], values.Texts],
) -> None:
    study, name, preview = session.document.study, QLineEdit(), label(role="muted")
    items = edits.members(study, roster)
    parts = *controls, captioned("The new attribute's name", name), preview
    dialog = dialogs.Dialog(session.window, "New attribute", "Add", *parts)

    def update() -> None:
        try:
            edits.check_new_attribute(study, roster, name.text().strip())
            counts = Counter(made()).most_common()
            preview.setText(listed([f"{value or 'empty'} ({n:,})" for value, n in counts], 8))
            dialog.ok.setEnabled(bool(name.text().strip()))
        except PilewiseError as error:
            preview.setText(str(error))
            dialog.ok.setEnabled(False)

    for change in (*changes, name.textChanged):
        change.connect(update)
    update()
    if dialog.ask():
        heading = name.text().strip()
        texts = dict(zip((item.id for item in items), made(), strict=True))
        changed = edits.with_attribute(study, roster, heading, texts)
        session.document.apply(f"Add the attribute {heading}", changed)
