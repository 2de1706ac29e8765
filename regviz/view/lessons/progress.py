"""How far the user has come in each bundled lesson, kept among the preferences."""

import re

from regviz.files.lessons import Lesson, lessons
from regviz.view.state.preferences import Preferences

_KEY = "progress"
_LINE = re.compile(r"(\S+) ([0-9]{1,3})")


class LessonProgress:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def _counts(self) -> dict[str, int]:
        matches = (_LINE.fullmatch(line) for line in self._preferences.lines(_KEY))
        return {match[1]: int(match[2]) for match in matches if match}

    def steps_seen(self, name: str) -> int:
        return min(self._counts().get(name, 0), len(lessons()[name].step))

    def is_finished(self, name: str) -> bool:
        return self.steps_seen(name) == len(lessons()[name].step)

    def resuming_index(self, name: str) -> int:
        return 0 if self.is_finished(name) else max(self.steps_seen(name) - 1, 0)

    def note(self, lesson: Lesson, index: int) -> None:
        """Record that this step was seen. Steps count only in order, or Back from the next lesson would end this."""
        for name, bundled in lessons().items():
            if bundled is lesson and index == self.steps_seen(name):
                counts = self._counts() | {name: index + 1}
                self._preferences.set(_KEY, "\n".join(f"{each} {count}" for each, count in counts.items()))

    def forget(self) -> None:
        self._preferences.set(_KEY, "")
