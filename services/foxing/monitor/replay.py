"""Sets the monitor's group back, so that a new process reads its history from the topic again.

The topic is the only state. A Faust table would be a second one, and after a kill the two disagree.
"""

from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition


async def rewind(group: str, topic: str, items: int, client: dict[str, Any]) -> dict[int, int]:
    """Go back by about so many items. Returns where each partition with something to read ends.

    Raises aiokafka's KafkaError while the broker is away or the group still has a member.
    """
    consumer = AIOKafkaConsumer(group_id=group, enable_auto_commit=False, **client)
    try:
        await consumer.start()
        partitions = await _partitions(topic, client)
        consumer.assign(partitions)
        first = await consumer.beginning_offsets(partitions)
        ends = await consumer.end_offsets(partitions)
        share = items // len(partitions)
        await consumer.commit({each: max(first[each], ends[each] - share) for each in partitions})
    finally:
        await consumer.stop()
    return {each.partition: ends[each] for each in partitions if ends[each] > first[each]}


async def _partitions(topic: str, client: dict[str, Any]) -> list[TopicPartition]:
    consumer = AIOKafkaConsumer(topic, **client)
    try:
        await consumer.start()
        return list(consumer.assignment())
    finally:
        await consumer.stop()
