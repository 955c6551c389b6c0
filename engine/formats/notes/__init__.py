"""Sorts typed as notes.

People punctuate in endless ways, so the deck is found first: the names that come once in each
sort. A line that has them is a pile, and a new sort starts where they come again.
"""
