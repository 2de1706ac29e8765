"""What regviz remembers between launches. REGVIZ_HOME moves it to another folder."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

_MAX_RECENT = 8


def home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)
    return Path(os.environ.get("REGVIZ_HOME") or Path(usual) / "regviz")


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        value = self._settings.value(key, default)
        return value if isinstance(value, str) else default

    def lines(self, key: str) -> list[str]:
        return self.text(key).splitlines()

    def blob(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def set(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    def remember_file(self, path: Path) -> None:
        newest = str(path.absolute())
        others = [line for line in self.lines("recent") if line != newest]
        self.set("recent", "\n".join([newest, *others][:_MAX_RECENT]))
        self.set("folder", str(path.absolute().parent))
