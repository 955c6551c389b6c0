from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.commands.options import add_output, check_output
from app.commands.output import note
from app.commands.source import add_import_options, read_file
from engine.model.errors import PilewiseError
from engine.model.files import SUFFIX, is_study_file
from engine.model.history import Change
from engine.model.merging.merge import joined_history, merge
from engine.model.merging.outcome import ANSWERS, Line
from engine.model.text import counted
from engine.store.erasing import erase_from_backups, erased_keys
from engine.store.study_file import StudyFile

MOST_LISTED = 30


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="STUDY", help="a study or a table")
    parser.add_argument("other", type=Path, metavar="OTHER", help="the study or table to add")
    add_output(parser)
    parser.add_argument(
        "--answer",
        action="append",
        default=[],
        choices=ANSWERS,
        help="for every doubt that offers it; of several, the first that is offered",
    )
    add_import_options(parser)


def run(arguments: Namespace) -> None:
    check_output(arguments.out, arguments.force, [SUFFIX])
    is_table = [not is_study_file(path) for path in (arguments.study, arguments.other)]
    # The options for reading tables go to whichever files are tables.
    ours, history = read_file(arguments.study, arguments if is_table[0] else Namespace())
    theirs, their_history = read_file(
        arguments.other, arguments if is_table[1] or not is_table[0] else Namespace()
    )
    answers: dict[str, str] = {}
    while True:
        merged = merge(ours, theirs, answers, history=their_history, from_table=is_table[1])
        settled = {
            line.question: answer
            for line in merged.lines
            for answer in reversed(arguments.answer)
            if answer in line.choices
            and line.question not in answers
            and line.verdict in ("In doubt", "Differs")
        }
        if not settled:
            break
        answers |= settled
    if doubts := merged.doubts:
        lines = [f"Nothing was merged: {counted(len(doubts), 'doubt')} must be settled."]
        lines += map(_question, doubts[:MOST_LISTED])
        lines += ["Settle each in the window, with File > Merge, or all alike with --answer."]
        raise PilewiseError("\n".join(lines))
    history = [*joined_history(history, merged.history), Change.now("pilewise merge", "Merge")]
    StudyFile.create(arguments.out, merged.study, history)
    if erased := erased_keys(merged.study) - erased_keys(ours):
        erase_from_backups(merged.study, erased)
    told = [line for line in merged.lines if line.verdict != "Same"]
    note(*(f"{line.verdict}: {_with_answer(line)}" for line in told))
    note(merged.summary, f"Wrote {arguments.out}.")


def _question(line: Line) -> str:
    offered = [f"{key} ({text.lower()})" for key, text in line.choices.items() if key in ANSWERS]
    return f"  {line} Answers: {', '.join(offered)}."


def _with_answer(line: Line) -> str:
    return f"{line} {line.choices[line.answer]}." if line.answer else str(line)
