"""The library's schema, as Alembic revisions."""
