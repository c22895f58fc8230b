"""How the turn loop and sleep call the faculties that keep records of their own."""
