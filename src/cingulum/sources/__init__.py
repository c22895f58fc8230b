"""Sources that keep the brain current: folders, git repositories, feeds and pages, and other brains."""
