"""C4.5's rule generator. `learn.py` runs its three stages: `simplify.py`, `select.py` and `order.py`."""
