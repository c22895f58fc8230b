"""Find, rank, label and pack what answers a query."""
