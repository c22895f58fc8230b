"""On a resident's PYTHONPATH, this moves its brain's clock on by DAYS_LATER."""

import os
import sys

if "cingulum.hooks.resident" in sys.orig_argv:
    from datetime import datetime, timedelta

    from cingulum import opening

    later = timedelta(days=float(os.environ["DAYS_LATER"]))
    opening.open.__kwdefaults__["clock"] = lambda: datetime.now().astimezone() + later
