"""The loop around one message, which hooks and chat share."""
