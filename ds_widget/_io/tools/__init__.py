"""One module for each labelling tool, which finds the annotations in its export."""
