"""Exact nearest-neighbour search. Start reading at distance.py, best.py and brute_force.py."""
