"""Explorers as ipywidgets."""
