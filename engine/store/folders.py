"""Where Pilewise keeps what belongs to this user, and to no study."""

import os
from pathlib import Path


def data_folder() -> Path:
    """For preferences, backups and the log. PILEWISE_HOME moves it."""
    if home := os.environ.get("PILEWISE_HOME"):
        return Path(home)
    from platformdirs import user_data_path

    return user_data_path("Pilewise", appauthor=False)
