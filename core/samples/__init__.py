"""The sample corpora: their catalogue and downloads."""
