"""What keeps a brain current: folders, repositories, feeds, pages and other brains."""
