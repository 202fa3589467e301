"""The card's side in Python. It knows nothing of Jupyter, so that any host can show a card."""
