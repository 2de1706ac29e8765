"""The HTML of a page's controls. The script gives each its stops."""

from collections.abc import Sequence
from html import escape

from regviz.charts.sliders.base import Slider
from regviz.charts.style.markup import rich
from regviz.charts.style.notation import notation_of
from regviz.charts.style.theme import EM
from regviz.language import tr
from regviz.model.analysis import Analysis

_ENDS = '<span class="low" aria-hidden="true"></span><span class="high" aria-hidden="true"></span>'


def controls_html(sliders: Sequence[Slider], start: Analysis, name: str, validates: bool = False) -> str:
    """Return the controls of the section `name`, with Play before a first one that slides."""
    parts = [_control(slider, start, f"control-{name}-{index}") for index, slider in enumerate(sliders)]
    if sliders and sliders[0].widget == "slider":
        play, stop = escape(tr(sliders[0].play_title)), escape(tr("Stop"))
        way = " data-forwards" if sliders[0].is_time else ""
        parts.insert(0, f'<button class="play" data-play="{play}" data-stop="{stop}"{way}>{play}</button>')
    if validates:
        parts.append(f'<button class="validate">{escape(tr("Validated λ"))}</button>')
    return f'<div class="controls">{"".join(parts)}</div>'


def _control(slider: Slider, start: Analysis, id: str) -> str:
    label = f'<label for="{id}">{rich(slider.label(start), notation_of(start.scene), EM)}</label>'
    match slider.widget:
        case "slider":
            handle = f'<input id="{id}" type="range" min="0" step="1" autocomplete="off">'
            content = f'{label}<output aria-hidden="true"></output>{handle}{_ENDS}'
        case "list":
            content = f'{label}<select id="{id}" autocomplete="off"></select>'
        case "tick":
            content = f'<input id="{id}" type="checkbox" autocomplete="off">{label}'
        case "button":
            content = f'<button>{escape(tr("Resample"))}</button>{label}<output id="{id}"></output>'
    return f'<div class="control {slider.widget}">{content}</div>'
