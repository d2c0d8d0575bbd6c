"""Land cover, population, coasts and borders of Europe, from one small extract."""
