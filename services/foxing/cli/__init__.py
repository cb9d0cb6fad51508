"""The command line: thin commands over foxing.api."""
