"""What barcodes hold. A scanner presses keys, and the computer's layout decides what they type."""

import re
from collections.abc import Iterable, Sequence

from engine.model.keys import digest
from engine.model.text import listed

# These letters have one place on QWERTY, QWERTZ and AZERTY keyboards, Turkish ones included.
STEADY = "BCDEFGHJKLNOPRSTUVX"
NEXT_PILE_CODE, UNDO_CODE, UNREADABLE_CODE = "XXNEXT", "XXUNDO", "XXLOST"
TEST_START = "XXTEST"
TEST_CODE = TEST_START + "0123456789AQYZMI-_.+"
LONGEST_PLAIN_ID = 14
_PLAIN_ID = re.compile(f"[0-9{STEADY}{STEADY.lower()}]{{1,{LONGEST_PLAIN_ID}}}")


def card_code(card: str) -> str:
    """The ID itself if it survives any layout and fits a label, and otherwise a code for it."""
    return card if _PLAIN_ID.fullmatch(card) else "XXC" + _letters(card)


def category_code(category: str) -> str:
    return "XXG" + _letters(category)


def scanner_verdict(scanned: str, cards: Iterable[str]) -> tuple[bool, str]:
    """Whether Pilewise's own barcodes are read rightly, and what the test code showed."""
    if scanned == TEST_CODE:
        return True, "The scanner and this keyboard layout agree."
    if not scanned.upper().startswith(TEST_START):
        return False, (
            "That is not the test code, or this layout has no Latin letters. "
            "Scan the last code of the sheet of commands, or switch to a Latin layout."
        )
    if scanned[0].islower():
        return False, "Caps Lock is on. Turn it off, and scan the test code again."
    pairs = zip(TEST_CODE, scanned, strict=False)
    changed: Sequence[str] = [f"{sent} as {got}" for sent, got in pairs if sent != got]
    at_risk = [card for card in cards if card_code(card) != card]
    advice = f" Other labels, which hold IDs such as {at_risk[0][:20]}, may not." if at_risk else ""
    return not at_risk, (
        f"The scanner is set to another keyboard layout than this computer: it types "
        f"{listed(changed, 4) or 'too little'}. What this version of Pilewise prints still works."
        f"{advice} To be safe, set the scanner to your layout, with the codes in its manual."
    )


def _letters(text: str) -> str:
    number = int(digest(text), 16)
    return "".join(STEADY[number // len(STEADY) ** place % len(STEADY)] for place in range(9))
