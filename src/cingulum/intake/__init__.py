"""The write gate: everything that enters the record passes through here."""
