"""What both programs in the bundle run."""

import sys
from pathlib import Path

if sys.argv[1:3] == ["-P", "-c"]:  # view/isolation tries Qt in a new interpreter, and here that is this program
    exec(sys.argv[3])
else:
    from regviz.cli import desktop_main, main

    sys.exit(desktop_main() if Path(sys.executable).stem == "regviz-desktop" else main())
