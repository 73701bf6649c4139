"""Far fewer desktop notifications."""

__version__ = "0.1.0"
