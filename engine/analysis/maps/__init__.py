"""Maps of the cards: the λ continuum, DISTATIS, MDS, and their uncertainty."""
