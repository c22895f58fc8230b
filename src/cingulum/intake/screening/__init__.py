"""Finds memories that try to steer their reader, so that a person sees them before a model does."""

from cingulum.intake.screening.hidden import reveal
from cingulum.intake.screening.orders import gives_orders
from cingulum.intake.screening.screener import screen

__all__ = ["gives_orders", "reveal", "screen"]
