"""The library: its SQL store, its FAISS index, and search over them."""
