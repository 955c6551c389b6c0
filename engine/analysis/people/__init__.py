"""Questions about the people: what they sorted on, whether they are enough, and who stands out."""
