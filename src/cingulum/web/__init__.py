"""The web page, for one person under `cingulum ui` and for a team under `cingulum serve`."""
