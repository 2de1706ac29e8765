"""Run regviz from a checkout: `python main.py [arguments]`."""

import sys

if __name__ == "__main__":
    try:
        from regviz.cli import main
    except ImportError as error:
        print(f"regviz: a library is missing: {error}. Use scripts/run, or `pip install .` first.", file=sys.stderr)
        sys.exit(2)
    sys.exit(main())
