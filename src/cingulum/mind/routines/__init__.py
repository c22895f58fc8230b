"""Routines: skills on a schedule, and the habits from which they are suggested. `intentions` drives them."""
