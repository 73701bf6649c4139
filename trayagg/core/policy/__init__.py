"""What the user's settings mean for one notification: its rule, and what may be kept of it."""
