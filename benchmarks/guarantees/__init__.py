"""Exhaustive runs behind the counts in docs/guarantees.md. The tests run samples of them."""
