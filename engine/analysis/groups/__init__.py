"""Whether groups that are known in advance, or conditions, sort differently."""
