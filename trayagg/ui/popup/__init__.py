"""The built-in toasts, for a desktop without a notification server."""
