"""Fits the window encoders, the attention re-ranker and the calibration, each on the one before."""
