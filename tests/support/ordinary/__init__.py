"""Seeded, simulated files as ordinary people make them, and how the importer fares with them.

python -m tests.support.ordinary COUNT FIRST_SEED
"""
