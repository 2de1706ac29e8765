"""The language of everything that regviz says. English text is the key to its own translations."""

import json
import locale
import os
from functools import cache

from regviz.bundled import RESOURCES

LANGUAGES = {"en": "English", "zh": "简体中文"}
_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def language_of(locale_name: str) -> str:
    return "zh" if locale_name.lower().startswith(("zh", "chinese")) else "en"


def environment_language() -> str:
    """The terminal's language, in gettext's order of precedence."""
    names = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, names), None) or locale.getlocale()[0] or "")


@cache
def catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    return json.loads((RESOURCES / "translations" / f"{code}.json").read_text(encoding="utf-8"))


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its `{fields}` if any values are given."""
    translated = catalogue(_current).get(text, text)
    return translated.format(**values) if values else translated


def later(text: str) -> str:
    """Mark text in a table of constants, which `tr` translates when it is shown."""
    return text
