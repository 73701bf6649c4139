"""Far fewer desktop notifications."""

__version__ = "0.2.1"
