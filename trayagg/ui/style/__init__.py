"""How things look and are worded: colours, icons, pictures and times."""
