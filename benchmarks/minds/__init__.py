"""Changes of mind, paraphrases and screening."""
