"""Killing a real window in the middle of entry: python -m tests.support.kills [TIMES]"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from engine.model.entry import leftovers
from engine.model.procedure import Procedure
from engine.model.study import Card, Participant, Study
from engine.store.study_file import StudyFile

DECK = [f"{number:03}" for number in range(1, 357)]


def enter_until_killed(path):
    """Goes on where entry stopped, and prints each card once the window shows it as saved."""
    from tests.support.driver import Driver

    app = Driver()
    app.window.open_file(path)
    page = app.visit("Enter")
    for card in leftovers(page.desk.sort, app.document.study.cards):
        app.type(*["+"] * (int(card.id) % 10 == 0), card.id)
        assert page.status.label.text().startswith(f"Saved. {card.id} is in")
        print(card.id, flush=True)
    time.sleep(60)


def sort_until_killed(path):
    """The same for a participant at the screen, where a card is saved once the next one shows."""
    from engine.model.moves import NEW_PILE
    from tests.support.driver import Driver
    from tests.support.sorter import tap

    def participant(screen):
        app.click(screen.go_on)
        while screen.board.held:
            (card,), place = screen.board.held, screen.sort.placed_count // 10
            tap(screen.board, place if place < screen.sort.pile_count else NEW_PILE)
            assert card not in screen.board.held
            print(card, flush=True)
        time.sleep(60)

    app = Driver()
    app.window.open_file(path)
    app.visit("Enter")
    app.on_dialog(lambda box: box.defaultButton().click(), participant)
    app.press("Sort on screen…")


WAYS = {"desk": enter_until_killed, "screen": sort_until_killed}


def kill_repeatedly(folder, times, seed, way="desk"):
    """Gives how many cards were acknowledged, and how many kills fell inside a transaction."""
    chance, path = random.Random(seed), folder / "killed.pilewise"
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "PILEWISE_HOME": str(folder)}
    command = [sys.executable, "-m", "tests.support.kills", way, str(path)]
    stored, acknowledged, interrupted = DECK, 0, 0
    for _ in range(times):
        if len(stored) > 300:
            study = Study("", tuple(map(Card, DECK)), (Participant("P01"),))
            procedure = Procedure("one at a time") if way == "screen" else None
            StudyFile.create(path, replace(study, procedure=procedure))
        root = Path(__file__).parents[2]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment, cwd=root
        ) as child:
            first = child.stdout.readline()
            time.sleep(chance.uniform(0, 0.15))
            child.kill()
            seen = (first + child.stdout.read()).split()
        interrupted += Path(f"{path}-journal").exists()
        sort = StudyFile.open(path).study.rows[0].sort
        stored = list(sort.placed())
        assert seen
        assert set(seen) <= set(stored)
        order = list(sort.dealt or DECK)[: len(stored)]
        assert stored == order
        tens = enumerate(order, way == "desk")
        assert all(sort.pile_of(card) == place // 10 for place, card in tens)
        assert [move.card for move in sort.moves] == order * (way == "screen")
        with closing(sqlite3.connect(path)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        acknowledged += len(seen)
    return acknowledged, interrupted


if __name__ == "__main__":
    if sys.argv[2:]:
        WAYS[sys.argv[1]](Path(sys.argv[2]))
    else:
        kills = int(sys.argv[1]) if sys.argv[1:] else 200
        for way in WAYS:
            with tempfile.TemporaryDirectory() as scratch:
                cards, midway = kill_repeatedly(Path(scratch), kills, None, way)
            print(f"{way}: {kills} kills, {midway} in a transaction; all {cards} cards were kept")
