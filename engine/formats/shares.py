"""The shares by which the importer judges. Its rules are written in these words."""

FEW = 0.2  # up to this, exceptions are slips
HALF = 0.5
MOST = 0.8  # from this on, it is the rule
