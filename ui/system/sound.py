"""The alarm. It is a sound of our own, since many desktops mute the system's beep."""

import array
import math
import threading
import time
from collections.abc import Generator
from functools import cache

RATE = 44_100
NOTES = ((880, 0.11), (0, 0.03), (587, 0.2))  # hertz and seconds
FADE_SECONDS = 0.008
LOUDNESS = 0.6
_playing = threading.Lock()


def alarm() -> None:
    """Returns at once: opening the device can take longer than a scanner's next card."""
    threading.Thread(target=play).start()


def play() -> bool:
    """False if this computer has no device to play it on."""
    import miniaudio

    if not _playing.acquire(blocking=False):
        return True
    try:
        with miniaudio.PlaybackDevice(nchannels=1, sample_rate=RATE, buffersize_msec=40) as device:
            if device.backend == "Null":
                return False
            next(source := _stream())
            device.start(source)
            time.sleep(len(samples()) / RATE + 0.25)  # and what the system has buffered
        return True
    except miniaudio.MiniaudioError:
        return False
    finally:
        _playing.release()


@cache
def samples() -> "array.array[int]":
    wave = array.array("h")
    for pitch, seconds in NOTES:
        for now in (step / RATE for step in range(round(seconds * RATE))):
            fade = min(1, now / FADE_SECONDS, (seconds - now) / FADE_SECONDS)
            wave.append(round(32767 * LOUDNESS * fade * math.sin(math.tau * pitch * now)))
    return wave


def _stream() -> Generator["array.array[int]", int, None]:
    done, wanted = 0, (yield array.array("h"))
    while True:
        part, done = samples()[done : done + wanted], done + wanted
        wanted = yield part + array.array("h", bytes(2 * (wanted - len(part))))
