"""Groups of cards: the dendrogram, the consensus sort, categories and a proposed structure."""
