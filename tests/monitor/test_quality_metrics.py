from prometheus_client import REGISTRY

from foxing.runtime.cluster.metrics import StageMetrics, count_quality
from foxing.v1.item_pb2 import Item, Step
from foxing.v1.quality_pb2 import Quality, Reread


def figures():
    series = [
        ("foxing_estimated_cer_bucket", {"le": "0.02"}),
        ("foxing_estimated_cer_bucket", {"le": "0.05"}),
        ("foxing_rereads_total", {"outcome": "replaced"}),
        ("foxing_corrections_total", {}),
    ]
    return [REGISTRY.get_sample_value(*each) or 0 for each in series]


def test_quality_is_counted_apart_from_the_stages_own_figures():
    item = Item(estimated_cer=0.03, quality=Quality(reread=Reread.REREAD_REPLACED))
    item.document.corrections.add(original="tlie")
    before = figures()
    StageMetrics(Step(stage="results")).count(item, 0.1)
    count_quality(item)
    assert [now - then for now, then in zip(figures(), before, strict=True)] == [0, 1, 1, 1]
