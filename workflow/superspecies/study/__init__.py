"""The study's config: its checks, and the runs that it asks for."""
