"""The turn loop: what is offered before a message, and what is found in a reply."""
