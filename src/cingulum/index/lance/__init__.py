"""LanceDB as the index that servers share. Its libraries are imported only once `index.url` is set."""
