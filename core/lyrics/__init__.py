"""Whether words suit a tune, in rhythm and in emotion."""
