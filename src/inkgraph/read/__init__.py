"""A line to symbols, and a transcript to examples."""
