"""An assistant round the turn loop: a prompt, a window, tools and modes."""
