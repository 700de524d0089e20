"""Measures Tessera and Godot on the same files."""
