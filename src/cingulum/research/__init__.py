"""Gather the evidence on a question in rounds, with a language model or without one."""
