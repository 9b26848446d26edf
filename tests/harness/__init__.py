"""What the tests share. `fixtures.py` is the place to start."""
