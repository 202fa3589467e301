"""A first look at a file or a folder that items or annotations are to come from."""
