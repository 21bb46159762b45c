"""Alembic's entry point. `humdex.indexer.database` hands it a connection that is already in a transaction."""

from alembic import context

from humdex.indexer.schema import tables

context.configure(connection=context.config.attributes["connection"], target_metadata=tables, render_as_batch=True)
context.run_migrations()
