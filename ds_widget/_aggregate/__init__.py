"""The consensus of a frame, with no project: the estimators, and the tables that they give."""
