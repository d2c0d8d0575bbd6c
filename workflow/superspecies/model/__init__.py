"""A small chemical transport model of organic aerosol over Europe."""
