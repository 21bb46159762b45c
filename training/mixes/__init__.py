"""The lead network, which follows the melody through a band."""
