"""The derived, disposable index: columns, words and vectors, each following the record's feed."""
