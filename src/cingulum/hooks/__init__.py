"""Cingulum inside coding agents. This file stays empty, since the hook pays for whatever it imports."""
