"""The colleagues' page: a web server that hosts the card, with no kernel behind it."""
