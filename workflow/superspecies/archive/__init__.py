"""Reading and writing model output."""
