import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from engine.model.piles import Piles
from tests.support.studies import beer_study

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path_factory, monkeypatch):
    """No test touches the user's own preferences, backups or log."""
    monkeypatch.setenv("PILEWISE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def beer():
    return Piles.of(beer_study())


@pytest.fixture(autouse=True)
def beeps(monkeypatch):
    """No test makes a sound."""
    heard = []
    monkeypatch.setattr("ui.system.sound.alarm", lambda: heard.append(1))
    return heard
