"""The data model: a corpus, its metadata, and the layers that encode it as integer ids."""
