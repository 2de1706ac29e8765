"""Settings as they are typed on a command line, and the panels that have settings of their own.

Such a panel is one entry of a scene's `panels`, written like `lp:p=4:C=1`. The Scene reads numbers from text.
"""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.bases.family import parse_terms

_SPELLINGS = {"lambda": "lam", "gamma": "factors"}
_TEXTS = {"title", "target"}  # their commas and brackets are their own
_LISTS = {"panels", "hide", "keep", "highlight", "factors"}  # even with one item
_BEFORE_A_SETTING = re.compile(r":(?=[A-Za-z][\w-]*=)")


def _name_and_text(entry: str) -> tuple[str, str]:
    name, is_pair, text = entry.partition("=")
    if not is_pair:
        raise InputError(tr("A setting is written like lambda=0.1, not {text!r}.", text=entry))
    return _SPELLINGS.get(name, name.replace("-", "_")), text


def _value(name: str, text: str) -> object:
    if name in _TEXTS or (name == "factors" and text[:1].isalpha()):
        return text
    if text == "null":
        return None
    if text.startswith(("[", "{")):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(tr("The value of {name} is not valid JSON.", name=name)) from None
    if name == "terms":
        return parse_terms(text)
    return tuple(text.split(",")) if name in _LISTS or "," in text else text


def typed_settings(entries: Iterable[str]) -> dict[str, Any]:
    """Return the settings in words such as `lambda=0.1`, `terms=2,9` and `rate=null`."""
    return {name: _value(name, text) for name, text in map(_name_and_text, entries)}


def _as_typed(value: object) -> str:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple):
        return json.dumps(value, default=_as_typed, skipkeys=True, ensure_ascii=False, separators=(",", ":"))
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def panel_entry(kind: str, settings: Mapping[str, object]) -> str:
    """Return the entry of `panels` for the panel with this ID and these settings of its own."""
    return ":".join([kind, *(f"{name}={_as_typed(value)}" for name, value in settings.items())])


def panel_kind(entry: str) -> str:
    """Return the panel's ID, without its settings."""
    return entry.partition(":")[0]


@lru_cache(maxsize=256)
def own_settings(entry: str) -> Mapping[str, Any]:
    """Return the settings that this panel has in place of the scene's."""
    _, has_settings, settings = entry.partition(":")
    return typed_settings(_BEFORE_A_SETTING.split(settings)) if has_settings else {}


def panel_names(entries: tuple[str, ...]) -> dict[str, str]:
    """Return the name of each entry in the addresses of its parts. Panels that share an ID are numbered: `path-2`."""
    kinds = [panel_kind(entry) for entry in entries]
    return {
        entry: kind if kinds.count(kind) == 1 else f"{kind}-{kinds[: index + 1].count(kind)}"
        for index, (entry, kind) in enumerate(zip(entries, kinds, strict=True))
    }


def entry_from_python(value: object) -> object:
    """Return an entry of `panels` as text. A call may also give it as a pair, such as ("lp", {"p": 4})."""
    match value:
        case [str(kind), Mapping() as settings]:
            for text in map(_as_typed, settings.values()):
                if _BEFORE_A_SETTING.search(text):
                    raise InputError(tr("has a colon in {text!r} that needs a space after it", text=text))
            return panel_entry(kind, settings)
    return value
