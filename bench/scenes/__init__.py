"""The benchmark's scenes. The same arguments always give the same file. Units are metres, and +Y is up."""
