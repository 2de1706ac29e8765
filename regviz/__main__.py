"""`python -m regviz`."""

import sys

from regviz.cli import main

sys.exit(main())
