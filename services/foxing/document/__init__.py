"""The document model, the text rules, and one module for each file format."""
