"""Magics for IPython and Jupyter."""
