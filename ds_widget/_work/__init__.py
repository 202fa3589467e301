"""What `Project`'s methods do, as functions of a session."""
