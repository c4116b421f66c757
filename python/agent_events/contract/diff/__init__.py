"""Compares two contracts: what changed, and whom each change harms."""
