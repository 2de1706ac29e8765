# PyInstaller's recipe for one folder with two programs: regviz for a terminal, and regviz-desktop, with no console.
import shutil
import sys
from importlib.metadata import version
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
    # regviz is offered under Open With, and takes over no type from its usual program.
    kinds = {
        "Table": ["csv", "tsv", "txt", "xlsx", "xls", "ods", "arff"],
        "Scene": ["json"],
        "Figure": ["png", "svg", "pdf"],
        "Lesson": ["toml"],
    }
    documents = [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeExtensions": extensions,
            "CFBundleTypeRole": "Editor" if name == "Scene" else "Viewer",
            "LSHandlerRank": "Alternate",
        }
        for name, extensions in kinds.items()
    ]
    plist = {
        "CFBundleVersion": version("regviz"),
        "CFBundleDocumentTypes": documents,
        "NSHighResolutionCapable": True,
        "LSBackgroundOnly": False,
    }
    BUNDLE(folder, name="regviz.app", icon=icon, version=version("regviz"), info_plist=plist)
elif sys.platform == "linux":
    for file in (icon, here / "regviz-desktop.desktop", here / "add-to-menu"):
        shutil.copy(file, Path(DISTPATH) / "regviz")
