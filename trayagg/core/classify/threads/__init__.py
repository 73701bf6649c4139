"""Who wrote, and in which conversation."""
