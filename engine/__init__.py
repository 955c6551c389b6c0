"""Everything that Pilewise knows about card sorts, without Qt."""

__version__ = "0.2.0"
