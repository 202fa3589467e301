"""Adding, mending, showing, steering and erasing items."""
