"""The version, apart from the package's front door so that any layer may import it."""

__version__ = "1.2.0"
