"""A brain on a server, with the interface of one in a folder."""
