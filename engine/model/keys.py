"""Keys: who a card, a participant or a sort is, whatever it is called today."""

import hashlib
import random
import re

# The letter after the at sign says what the key is of.
CARD, PERSON, SORT, SPLIT, STUDY = "cpstx"
KEY = re.compile(r"@[cpstx][0-9a-f]{20}")
_RANDOM = random.Random()  # seeded by the system, and far quicker than asking it for each key


def new_key(kind: str) -> str:
    return f"@{kind}{token()}"


def derived_key(kind: str, *parts: str) -> str:
    """Two laptops that work from the same parts get the same key."""
    return f"@{kind}{digest(*parts)}"


def token() -> str:
    return _RANDOM.getrandbits(80).to_bytes(10).hex()


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:20]
