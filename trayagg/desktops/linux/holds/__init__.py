"""What keeps toasts back on every desktop."""
