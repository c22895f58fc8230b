"""One file a faculty. cognition/faculty.py has their protocol."""
