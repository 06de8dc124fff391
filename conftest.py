import matplotlib

matplotlib.use("agg")


def pytest_collectstart(collector):
    """nbval compares all but stderr, where a progress bar appears only on a slow machine."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("stderr",)
