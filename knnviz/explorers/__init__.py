"""Explorers: pure functions from declared parameters to steps. Start reading at parameters.py."""
