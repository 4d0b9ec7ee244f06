"""The forms on the Corpus page that import or open a corpus."""
