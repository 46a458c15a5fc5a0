"""The answers file: its contents, and keeping it safe."""
