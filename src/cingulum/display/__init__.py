"""Records as short plain text, for the terminal and for models alike."""
