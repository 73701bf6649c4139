"""What follows when the user, or an app, acts on a toast or a group."""
