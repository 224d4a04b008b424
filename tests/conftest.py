import shutil
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from sparkcourse import start

# No test is timed, and Spark beside a test can slow it at any moment.
# Seeded, so that a failure in CI is the same failure on any machine.
settings.register_profile(
    "steady", deadline=None, suppress_health_check=list(HealthCheck), derandomize=True
)
settings.load_profile("steady")


def pytest_addoption(parser):
    parser.addoption("--lesson", default="", help="only lessons that begin with this, such as 03")
    parser.addoption("--renew-cards", action="store_true", help="rewrite the files in tests/cards")


def pytest_collection_modifyitems(config, items):
    """A test belongs to a lesson through its `lesson` mark; the others belong to the engine."""

    def is_chosen(item):
        mark = item.get_closest_marker("lesson")
        return mark is not None and mark.args[0].startswith(config.getoption("lesson"))

    if config.getoption("lesson"):
        config.hook.pytest_deselected(items=[item for item in items if not is_chosen(item)])
        items[:] = filter(is_chosen, items)


def pytest_terminal_summary(terminalreporter):
    """Adds up what the audit recorded."""
    totals = Counter()
    for outcome in ("passed", "failed"):
        for report in terminalreporter.stats.get(outcome, []):
            totals.update(dict(report.user_properties))
    for name, total in sorted(totals.items()):
        terminalreporter.write_line(f"{name}: {total}")


@pytest.fixture(scope="session")
def spark():
    return start()


@pytest.fixture
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "this test needs Chromium on the PATH"
    off_the_network = [
        *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=off_the_network)
