"""Getting toasts drawn."""
