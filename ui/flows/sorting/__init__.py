"""Letting the participant sort on this computer."""

from dataclasses import replace

from engine.model import edits
from engine.model.dealing import deal, with_cards_dealt
from engine.model.desk import EntryOptions, at_the_desk, next_waiting
from engine.model.errors import PilewiseError
from engine.model.ids import next_participant_id
from engine.model.keys import token
from engine.model.procedure import Procedure
from engine.model.settings import with_options
from engine.model.study import Participant, Sort, SortRow, Study
from ui.flows.sorting.screen import Screen, Task
from ui.flows.sorting.setup import ProcedureDialog
from ui.state.document import Document
from ui.state.session import Session
from ui.widgets import dialogs

TIME_TAKEN = "seconds on screen"


def set_procedure(session: Session) -> bool:
    document = session.document
    dialog = ProcedureDialog(session.window, document.study)
    dialog.tried.connect(lambda procedure: _try_out(dialog, document.study, procedure))
    if not dialog.ask():
        return False
    if dialog.procedure != document.study.procedure:
        document.apply("Set the procedure", replace(document.study, procedure=dialog.procedure))
    return True


def sort_on_screen(session: Session) -> None:
    """For the sort on the desk if that is waiting or was interrupted, and else for the next."""
    document = session.document
    if not document.file:
        session.save_as()
    if not document.file or not (document.study.procedure or set_procedure(session)):
        return
    study = document.study
    assert study.procedure
    study.procedure.check(sum(not card.left_out for card in study.cards))
    row = desk[0] if (desk := at_the_desk(study)) else None
    if row and row.sitting.begun and not row.sort.finished and not can_resume(row):
        raise PilewiseError(
            f"The sort of {row.id} is being typed. Finish it, or choose someone else."
        )
    row = row if row and not row.sort.finished else next_waiting(study, row)
    screen = Screen()
    if not (task := _task(screen, document, row, session)):
        return

    def next_person() -> None:
        desk = at_the_desk(document.study)
        if task := _task(screen, document, next_waiting(document.study, desk and desk[0]), None):
            screen.begin(task)

    screen.next_requested.connect(next_person)
    screen.begin(task)
    screen.take_over(session.window)


def can_resume(row: SortRow) -> bool:
    return bool(row.sort.moves) and not (row.sort.finished or row.sort.problems or row.second)


def _task(
    screen: Screen, document: Document, row: SortRow | None, session: Session | None
) -> Task | None:
    """Staff confirm who it is, so that nobody's sort goes under another's ID."""
    parent, study = session.window if session else screen, document.study
    if row is None:
        taken = list(study.participant)
        question = f"The ID of the next participant. {Screen.how_to_leave()}"
        name = dialogs.ask_text(
            parent, "Sort on screen", question, "Start", next_participant_id(taken)
        )
        if not name:
            return None
        if name in taken:
            dialogs.choose(parent, f"{name} has sorted already. Give another ID.", "OK")
            return _task(screen, document, None, session)
        study = edits.add_participants(study, [Participant(name)])
        row, what = study.rows[-1], f"Add participant {study.participants[-1].key}"
    else:
        verb = "Go on" if row.sitting.begun else "Start"
        if dialogs.choose(parent, f"{row.id} sorts now. {Screen.how_to_leave()}", verb) is None:
            return None
        what = f"Deal the cards for {row.key}"
    key = row.key
    document.set_options(EntryOptions(key))
    if (study := with_cards_dealt(study, row)).participants is not document.study.participants:
        document.apply(what, with_options(study, EntryOptions(key)))

    def save(deed: str, sort: Sort, seconds: float) -> bool:
        name = document.study.name_of(key)
        study = edits.change_sort(document.study, name, sort=sort)
        if sort.finished:
            study = edits.set_attributes(study, "sorts", {name: {TIME_TAKEN: f"{seconds:.0f}"}})
        document.apply(f"{key}, on screen: {deed}", study)
        return not document.unsaved

    return Task(document.study, document.study.row_by_key[key].sort, save)


def _try_out(dialog: ProcedureDialog, study: Study, procedure: Procedure) -> None:
    sort = Sort(dealt=deal(study, procedure, token()))
    screen = Screen(is_a_trial=True)
    screen.begin(Task(replace(study, procedure=procedure), sort, lambda *_: True))
    screen.take_over(None)
