# PyInstaller's recipe for one folder with two programs: regviz for a terminal, and regviz-desktop, with no console.
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage

here = Path(SPECPATH)
root = here.parent.parent
icon = str(Path(workpath) / "regviz.png")  # PyInstaller converts it for Windows and macOS
assert QImage(str(root / "resources" / "icon.svg")).save(icon)

data = [(str(root / "resources"), "regviz/resources"), *copy_metadata("regviz", recursive=True)]  # with the licences
for package in ("ziamath", "ziafont", "latex2mathml", "chardet"):
    data += collect_data_files(package)
found = Analysis(
    [str(here / "start.py")],
    pathex=[str(root)],
    datas=data,
    hiddenimports=[*collect_submodules("ziamath.fonts"), *collect_submodules("chardet")],
    excludes=["tkinter", "readline"],
)
archive = PYZ(found.pure)
programs = [
    EXE(
        archive,
        found.scripts,
        name=name,
        console=has_console,
        exclude_binaries=True,
        icon=None if sys.platform == "linux" else icon,
    )
    for name, has_console in (("regviz-desktop", False), ("regviz", True))
]
folder = COLLECT(*programs, found.binaries, found.datas, name="regviz")

if sys.platform == "darwin":
    BUNDLE(folder, name="regviz.app", icon=icon, info_plist={"LSBackgroundOnly": False})
elif sys.platform == "linux":
    for file in (icon, here / "regviz-desktop.desktop", here / "add-to-menu"):
        shutil.copy(file, Path(DISTPATH) / "regviz")
