"""The fault run at full length: python -m benchmarks.faults [ITEMS]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import print_table
from tests.support.fault_run import fault_run
from tests.support.servers import S3, Kafka, Postgres


def main() -> None:
    items = int(sys.argv[1]) if sys.argv[1:] else 2000
    with (
        Kafka() as kafka,
        Postgres() as postgres,
        S3() as s3,
        tempfile.TemporaryDirectory() as folder,
    ):
        found = fault_run(Path(folder), kafka, postgres, s3, items, slow_seconds=15)
    print_table(["Fault", "Items unfinished when it struck"], found.faults)
    rows = [
        ("Submitted", found.submitted),
        *((name.capitalize(), count) for name, count in found.counts._asdict().items()),
        ("With no ending, or two different ones", found.not_ended_once),
        ("Counted by the monitor", found.counted_by_monitor),
        ("Different from the embedded host's", len(found.unequal)),
        ("The poison item", found.poison_error),
    ]
    print_table(["Items", ""], rows)


if __name__ == "__main__":
    main()
