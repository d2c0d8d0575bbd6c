"""Timing advection and codecs side by side."""
