"""The same job on a cluster: serving, submitting, and fetching what came of it."""

from foxing.errors import needs_extra

with needs_extra("cluster", "The cluster form"):
    import kafka  # noqa: F401
    import prometheus_client  # noqa: F401
