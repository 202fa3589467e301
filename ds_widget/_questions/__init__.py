"""The models of questions that are not plain classes. They build on `_model`."""
