from tests.support.fault_run import POLL_SECONDS, fault_run


def test_every_item_ends_once_and_as_in_the_embedded_host(tmp_path, kafka, postgres, s3):
    found = fault_run(tmp_path, kafka, postgres, s3, items=300, slow_seconds=POLL_SECONDS + 2)
    assert all(unfinished > 0 for _, unfinished in found.faults), found.faults
    # The empty file, the page that crashes its engine, and the one that kills its service.
    assert found.counts == (0, 297, 3)
    assert "set aside" in found.poison_error
    assert (found.unequal, found.not_ended_once, found.counted_by_monitor) == ([], 0, 300)
