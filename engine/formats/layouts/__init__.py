"""The ways in which sorts are laid out in a table.

A layout is a module with a `TITLE`, the `ROLES` that its columns can have, the one role that
`MANY` of them share, and
- `suits(arrangement, table)`: a quick look at whether it is worth a try;
- `propose(frame)`: the plans by which the table could be read, for the score to compare;
- perhaps `write(piles)`: rows that read back as the same piles.
"""

from engine.formats.layouts import grid, ones, pile_cells, pile_rows, placements

LAYOUTS = {
    "grid": grid,
    "placements": placements,
    "piles": pile_rows,
    "cells": pile_cells,
    "ones": ones,
}
