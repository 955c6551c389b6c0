"""The application itself: its look, sound, threads and loading."""
