"""The faculties that keep records of their own, and the subjects through which people reach them."""
