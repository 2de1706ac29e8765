"""A sweep of λ, C or noise as a looping GIF or as numbered frames."""

import io
from pathlib import Path

from regviz.errors import InputError
from regviz.files.disk import write_bytes
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.animation import sweep_scenes
from regviz.model.work import QuickWorker, Report
from regviz.view.export.figure import Figure, steady_views
from regviz.view.export.formats import FORMATS, check_suffix, pillow_image, write_figure
from regviz.view.export.options import FigureOptions

_MAX_GIF_PIXELS = 400_000_000
_FRAME_MS, _PAUSE_MS = 70, 600


def frame_paths(path: Path, frames: int) -> list[Path]:
    return [path.with_stem(f"{path.stem}-{index + 1:03d}") for index in range(frames)]


def write_sweep(
    analysis: Analysis, options: FigureOptions, control: str, frames: int, path: Path, report: Report
) -> None:
    """A .gif runs there and back. Any other format gives one file a frame: name-001.png, name-002.png…"""
    from PIL.Image import Dither, Quantize

    is_gif = check_suffix(path, [".gif", *FORMATS]) == ".gif"
    if is_gif and options.width * options.height * frames > _MAX_GIF_PIXELS:
        raise InputError(tr("That GIF would be too large. Make it smaller, or use fewer frames."))
    if is_gif and options.transparent:
        raise InputError(tr("A GIF cannot have smooth edges on a transparent background. Use numbered PNG frames."))
    scenes = sweep_scenes(analysis, control, frames)
    views = steady_views(analysis, scenes, options, QuickWorker())
    pictures = []
    for index, (scene, frame_path) in enumerate(zip(scenes, frame_paths(path, frames), strict=True)):
        report(index / frames)
        figure = Figure(Analysis(scene.replace(views=views), analysis.worker), options, frozen=True)
        if is_gif:
            pictures.append(pillow_image(figure).quantize(255, Quantize.FASTOCTREE, dither=Dither.NONE))
        else:
            write_figure(figure, frame_path)
    if is_gif:
        content, inner = io.BytesIO(), [_FRAME_MS] * (frames - 2)
        rest = [*pictures[1:], *pictures[-2:0:-1]]
        pictures[0].save(content, "GIF", save_all=True, append_images=rest, loop=0, duration=[_PAUSE_MS, *inner] * 2)
        write_bytes(path, content.getvalue())
