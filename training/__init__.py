"""The code that makes each shipped model."""
