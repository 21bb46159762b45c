"""The value types that carry tunes between modules."""
