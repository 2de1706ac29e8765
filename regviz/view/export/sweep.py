"""A sweep of λ, C or noise as a looping GIF, a page or numbered frames."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from regviz.charts.figures.figure import Figure, steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.sweep import sweep_page
from regviz.charts.sweeps import sweep_scenes
from regviz.errors import InputError
from regviz.files.disk import check_suffix, protect_inputs, remove_file, write_bytes, write_together
from regviz.files.figures import carries_scene, frame_mark, is_frame
from regviz.language import tr
from regviz.model.actions.animation import MAX_FRAMES
from regviz.model.analysis import Analysis
from regviz.model.jobs import QuickWorker, Report
from regviz.view.export.formats import FORMATS, pillow_image
from regviz.view.export.request import PAGE
from regviz.view.painting.text import FONTS

ONE_FILE_SWEEPS = ".gif", PAGE
_MAX_GIF_PIXELS = 400_000_000
_FRAME_MS, _PAUSE_MS = 70, 600


def frame_paths(path: Path, frames: int) -> list[Path]:
    return [path.with_stem(f"{path.stem}-{index + 1:03d}") for index in range(frames)]


def write_sweep(
    analysis: Analysis,
    options: FigureOptions,
    control: str,
    frames: int,
    path: Path,
    report: Report,
    inputs: Sequence[Path] = (),
) -> None:
    """Write a GIF that runs there and back, a page with a slider, or else one file a frame: name-001.png…

    None of the files `inputs` is replaced or removed.
    """
    suffix = check_suffix(path, [*ONE_FILE_SWEEPS, *FORMATS])
    if suffix in ONE_FILE_SWEEPS:
        protect_inputs([path], inputs)
    if suffix == PAGE:
        write_bytes(path, sweep_page(analysis, FONTS, options, control, frames, report))
        return
    is_gif = suffix == ".gif"
    if is_gif and options.width * options.height * frames > _MAX_GIF_PIXELS:
        raise InputError(tr("That GIF would be too large. Make it smaller, or use fewer frames."))
    if is_gif and options.transparent:
        raise InputError(tr("A GIF cannot have smooth edges on a transparent background. Use numbered PNG frames."))
    scenes = sweep_scenes(analysis, control, frames)

    def figures() -> Iterator[Figure]:
        views = steady_views(analysis, scenes, FONTS, options, QuickWorker())
        for index, scene in enumerate(scenes):
            report(index / frames)
            yield Figure(Analysis(scene.replace(views=views), analysis.worker), FONTS, options, frozen=True)

    if is_gif:
        write_bytes(path, _gif(figures()))
        return
    paths, leftovers = frame_paths(path, frames), _leftover_frames(path, frames)
    protect_inputs([*paths, *leftovers], inputs)
    encode = FORMATS[suffix]
    contents = (encode(figure, [frame_mark(number)]) for number, figure in enumerate(figures(), 1))
    write_together(zip(paths, contents, strict=True))
    for leftover in leftovers:
        remove_file(leftover)


def _leftover_frames(path: Path, frames: int) -> list[Path]:
    """Return an older, longer sweep's later frames. A file counts only if it says that it is the frame of its name."""
    later = list(enumerate(frame_paths(path, MAX_FRAMES), 1))[frames:]
    leftovers = [frame for number, frame in later if is_frame(frame, number)]
    if later and (following := later[0][1]) not in leftovers and carries_scene(following):
        raise InputError(
            tr("{path} would pass for this sweep's next frame. Move it, or choose another name.", path=following)
        )
    return leftovers


def _gif(figures: Iterable[Figure]) -> bytes:
    from PIL.Image import Dither, Quantize

    pictures = [pillow_image(figure).quantize(255, Quantize.FASTOCTREE, dither=Dither.NONE) for figure in figures]
    content, inner = io.BytesIO(), [_FRAME_MS] * (len(pictures) - 2)
    rest = [*pictures[1:], *pictures[-2:0:-1]]
    pictures[0].save(content, "GIF", save_all=True, append_images=rest, loop=0, duration=[_PAUSE_MS, *inner] * 2)
    return content.getvalue()
