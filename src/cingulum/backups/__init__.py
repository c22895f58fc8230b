"""Back up a brain or a server's folder while it is in use, and bring it back."""
