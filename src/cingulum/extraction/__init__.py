"""Draw memories from conversations with a language model, and check each against what was said."""
