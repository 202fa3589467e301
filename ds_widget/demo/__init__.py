"""What the quick start plays with: made-up tickets, and simulated colleagues."""

from ds_widget.demo.colleagues import add_colleagues
from ds_widget.demo.made_up_tickets import CLASSES, tickets

__all__ = ["CLASSES", "add_colleagues", "tickets"]
