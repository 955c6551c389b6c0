"""Running the sections."""

from collections.abc import Iterator
from dataclasses import fields, replace

from engine.model.errors import PilewiseError
from engine.model.progress import Progress, stage
from engine.model.settings import Options, options_of, with_options
from engine.model.study import Study
from engine.report.parts import Job, Part, Text
from engine.report.sections import SECTIONS


def contents(job: Job, progress: Progress) -> Iterator[tuple[str, Part]]:
    """Each part with its section's title. An analysis that cannot run says why."""
    for done, title in enumerate(job.sections):
        job.progress = stage(progress, done / len(job.sections), (done + 1) / len(job.sections))
        job.progress(0)
        try:
            for part in SECTIONS[title].parts(job):
                yield title, part
        except PilewiseError as error:
            yield title, Text(str(error), "note")


def reseeded(study: Study, seed: int) -> Study:
    """With one seed for every analysis."""
    for kind in Options.__subclasses__():
        if any(field.name == "seed" for field in fields(kind)):
            study = with_options(study, replace(options_of(study, kind), seed=seed))  # type: ignore[call-arg]
    return study
