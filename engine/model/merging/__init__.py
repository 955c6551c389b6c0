"""Bringing another laptop's study, or a table, into a study."""
