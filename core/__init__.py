"""Music in, music out. Nothing here knows of SQL, FAISS or Flask."""
