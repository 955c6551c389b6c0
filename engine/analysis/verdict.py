"""A sentence that states a finding. Each is written once, and every output prints that one."""

from dataclasses import dataclass
from typing import Literal

# "clear" and "weak" say that something was found, and "unknown" that the study cannot tell.
Strength = Literal["clear", "weak", "none", "unknown"]


@dataclass(frozen=True)
class Verdict:
    evidence: Strength
    text: str

    @property
    def is_clear(self) -> bool:
        return self.evidence == "clear"
