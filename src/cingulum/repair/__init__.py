"""Find damage in a brain's files without changing them, and mend what can be derived."""
