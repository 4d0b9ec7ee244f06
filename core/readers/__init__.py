"""Read files into documents, and split the documents into sentences."""
