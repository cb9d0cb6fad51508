"""Asking a long command to stop."""

import signal
import threading


def stop_requested_by(*signals: signal.Signals) -> threading.Event:
    """The first signal sets the event. A second one ends the process at once."""
    stop = threading.Event()

    def request_stop(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)
        # From another thread, as this one may be holding the event's lock.
        threading.Thread(target=stop.set).start()

    for number in signals:
        signal.signal(number, request_stop)
    return stop
