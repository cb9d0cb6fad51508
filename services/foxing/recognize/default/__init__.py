"""The default engine: a small, fast line reader, and a larger one for what it doubts."""
