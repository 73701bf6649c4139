"""Writing the history without making an app wait."""
