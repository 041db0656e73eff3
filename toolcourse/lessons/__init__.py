"""Definitions that lessons finished and later ones import. Built from `chapters/`."""
