"""Many owners behind one server."""

from cingulum.tenants.homes import checked_name
from cingulum.tenants.tenants import Tenants

__all__ = ["Tenants", "checked_name"]
