"""Options of the analyses, kept in the study so that page and report agree."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields, replace
from typing import Any, ClassVar, TypeVar

from engine.model.study import Study

DEFAULT_SEED = 1


@dataclass(frozen=True)
class Options:
    """Every field has a default, and is a number, text, None, a tuple or a Variant."""

    key: ClassVar[str]  # its name in the study file


@dataclass(frozen=True)
class Variant:
    """One of several kinds of value that an option takes. A file holds its tag, then its fields."""

    tag: ClassVar[str]
    kinds: ClassVar[dict[str, type["Variant"]]] = {}

    def __init_subclass__(cls) -> None:
        if "tag" in vars(cls):
            Variant.kinds[cls.tag] = cls


SomeOptions = TypeVar("SomeOptions", bound=Options)


def options_of(study: Study, kind: type[SomeOptions]) -> SomeOptions:
    """A stored value of the wrong type gives way to the default."""
    kept, defaults = study.settings.get(kind.key, {}), vars(kind())
    values = {name: _read(kept[name], defaults[name]) for name in defaults if name in kept}
    return kind(**values)


def with_options(study: Study, options: Options) -> Study:
    settings: Mapping[str, Mapping[str, Any]] = {**study.settings, options.key: stored(options)}
    return replace(study, settings=settings)


def stored(options: Options) -> dict[str, Any]:
    """As a file holds them."""
    return {
        name: (value.tag, *astuple(value)) if isinstance(value, Variant) else value
        for name, value in vars(options).items()
    }


def _read(value: Any, default: object) -> Any:
    value = _frozen(value)
    if not isinstance(default, Variant):
        return value if _sort_of(value) == _sort_of(default) else default
    match value:
        case (str(tag), *parts) if tag in Variant.kinds:
            kind = Variant.kinds[tag]
            if list(map(type, parts)) == [type(field.default) for field in fields(kind)]:
                return kind(*parts)
    return default


def _frozen(value: Any) -> Any:
    """JSON gives lists back for tuples."""
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _sort_of(value: object) -> type:
    """None stands for a number that Pilewise chooses."""
    return float if value is None or type(value) is int else type(value)
