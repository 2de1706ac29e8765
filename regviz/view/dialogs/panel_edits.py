"""These functions add, copy, move and change a figure's panels. A panel's edits follow it when its name changes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from regviz.charts.panels import PANELS
from regviz.model.penalties import COMPARED, PENALTIES, REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS
from regviz.model.scene.typed import own_settings, panel_entry, panel_kind, panel_names

_LISTS, _MAPPINGS = ("hide", "keep"), ("titles", "moved", "ranges")  # the edits that name a part or an axis
_POWERS = ("4", "2", "1", "0.5")
_LEAST_LAMBDA = 1e-4  # a copy of an unregularized panel starts from here


def takes_p(penalty: str) -> bool:
    return "p" in PENALTIES[penalty].parameter_names()


def _rearranged(scene: Scene, panels: Sequence[tuple[str | None, str]]) -> Scene:
    """Return the scene with these panels, each given as the entry that it comes from, if any, and its new entry."""
    rearranged = scene.replace(panels=[new for _, new in panels])
    before, after = panel_names(scene.panels), panel_names(rearranged.panels)
    heirs = {name: [after[new] for old, new in panels if old == entry] for entry, name in before.items()}
    for entry, name in before.items():
        if not heirs[name] and name == panel_kind(entry):  # nothing can take its name, so its edits wait for its return
            del heirs[name]

    def renamed(address: str) -> list[str]:
        panel, dot, rest = address.partition(".")
        return [f"{heir}.{rest}" for heir in heirs[panel]] if dot and panel in heirs else [address]

    lists = {name: [new for old in getattr(scene, name) for new in renamed(old)] for name in _LISTS}
    mappings = {name: {new: value for old, value in getattr(scene, name) for new in renamed(old)} for name in _MAPPINGS}
    return rearranged.replace(**lists, **mappings)


def _unchanged(panels: Sequence[str]) -> list[tuple[str | None, str]]:
    return [(entry, entry) for entry in panels]


def _with_settings(entry: str, changes: Mapping[str, object]) -> str:
    """Return the entry with these settings of its own. None leaves a setting to the scene again."""
    replaced = dict.fromkeys(STRENGTHS) if changes.keys() & STRENGTHS else {}
    settings = {**own_settings(entry), **replaced, **changes}
    return panel_entry(panel_kind(entry), {name: value for name, value in settings.items() if value is not None})


def _differences(scene: Scene, entry: str) -> Iterator[dict[str, str]]:
    """Yield settings that would make a copy of the panel worth having, the likeliest first."""
    kind, own = panel_kind(entry), scene.of_panel(entry)
    if "path_axis" in PANELS[kind].reads:
        yield from ({"path_axis": axis} for axis in ("norm", "lambda") if axis != own.path_axis)
    if kind in REGIONS and takes_p(kind):
        yield from ({"p": power} for power in _POWERS if float(power) != own.p)
    if kind not in REGIONS and (PANELS[kind].solves_every_lambda or kind == "shrinkage"):
        yield from ({"penalty": penalty.name} for penalty in COMPARED if penalty.name != own.penalty)
    yield from ({"lam": f"{(own.lam or _LEAST_LAMBDA) * 10.0**power:.3g}"} for power in count(1))


def _unlike_the_others(scene: Scene, entry: str) -> str:
    copies = (_with_settings(entry, changes) for changes in _differences(scene, entry))
    return next(copy for copy in copies if copy not in scene.panels)


def added(scene: Scene, kind: str) -> Scene:
    entry = _unlike_the_others(scene, kind) if kind in scene.panels else kind
    return _rearranged(scene, [*_unchanged(scene.panels), (None, entry)])


def duplicated(scene: Scene, index: int) -> Scene:
    """Return the scene with a copy after this panel. The copy differs in one setting, as two panels must."""
    entry, panels = scene.panels[index], _unchanged(scene.panels)
    panels.insert(index + 1, (entry, _unlike_the_others(scene, entry)))
    return _without_stale_limits(_rearranged(scene, panels), index + 1, entry)


def removed(scene: Scene, index: int) -> Scene:
    return _rearranged(scene, _unchanged(scene.panels[:index] + scene.panels[index + 1 :]))


def alone(scene: Scene, entry: str) -> Scene:
    return _rearranged(scene, _unchanged([entry]))


def among(figure: Scene, scene: Scene) -> Scene:
    """Return a figure of some of the scene's panels with the others put back, each with the edits that it had."""
    whole = _rearranged(figure, [(entry if entry in figure.panels else None, entry) for entry in scene.panels])
    others = tuple(f"{name}." for entry, name in panel_names(scene.panels).items() if entry not in figure.panels)
    lists = {
        name: tuple(
            dict.fromkeys([*getattr(whole, name), *(each for each in getattr(scene, name) if each.startswith(others))])
        )
        for name in _LISTS
    }
    mappings = {
        name: dict(getattr(whole, name)) | {key: value for key, value in getattr(scene, name) if key.startswith(others)}
        for name in _MAPPINGS
    }
    return whole.replace(**lists, **mappings)


def swapped(scene: Scene, index: int, other: int) -> Scene:
    panels = _unchanged(scene.panels)
    panels[index], panels[other] = panels[other], panels[index]
    return _rearranged(scene, panels)


def with_own_settings(scene: Scene, index: int, changes: Mapping[str, object]) -> Scene:
    """Return the scene in which this panel has these settings. Raises InputError if they do not suit it."""
    entry, panels = scene.panels[index], _unchanged(scene.panels)
    panels[index] = entry, _with_settings(entry, changes)
    scene.of_panel(panels[index][1])
    return _without_stale_limits(_rearranged(scene, panels), index, entry)


def _without_stale_limits(scene: Scene, index: int, earlier: str) -> Scene:
    """Limits that were typed for λ mean nothing along another axis."""
    entry = scene.panels[index]
    if own_settings(entry).get("path_axis") == own_settings(earlier).get("path_axis"):
        return scene
    return with_limits(scene, f"{panel_names(scene.panels)[entry]}.x", None)


def with_limits(scene: Scene, axis: str, limits: tuple[float, float] | None) -> Scene:
    others = {name: span for name, span in scene.ranges if name != axis}
    return scene.replace(ranges=others if limits is None else {**others, axis: limits})


def with_highlight(scene: Scene, index: int, names: Sequence[str]) -> Scene:
    """Return the scene with these paths in colour, in every panel unless this one has a choice of its own."""
    if "highlight" in own_settings(scene.panels[index]):
        return with_own_settings(scene, index, {"highlight": tuple(names) or None})
    return scene.replace(highlight=names)
