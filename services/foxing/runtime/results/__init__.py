"""Items' status and results, in SQLite or PostgreSQL through the same code."""
