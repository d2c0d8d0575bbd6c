"""Walcek advection. It knows nothing of chemistry."""
