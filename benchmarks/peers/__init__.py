"""Search speed beside mem0 and MemPalace."""
