"""Whole jobs, composed from the services. `import foxing` and the command line offer these."""
