"""The errors that are the user's to read."""


class TrayaggError(Exception):
    """Its text names the cause, and is shown as it is."""
