import httpx
import pytest

from tests.browser.driver import LAPTOP, Playground, chromium, fragment


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, server):
    """Open a path or URL in a fresh profile. Script errors and CSP refusals fail the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def visit(address="/", **options):
        contexts.append(browser.new_context(**LAPTOP | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note)
        page.goto(server + address if address.startswith("/") else address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def open_lab(visit):
    return lambda address="/", **options: Playground(visit(address, **options))


@pytest.fixture
def lab(open_lab):
    return open_lab()


@pytest.fixture
def open_run(open_lab):
    """Open the playground on a world and an algorithm's name, with its parameters."""

    def open_run(world, name, **parameters):
        run = {"world": world, "algorithm": {"name": name, **parameters}}
        return open_lab("/" + fragment({"run": run}))

    return open_run


@pytest.fixture(scope="package")
def solve(server):
    """What REST makes of a run."""
    with httpx.Client(base_url=server, trust_env=False, timeout=60) as client:
        yield lambda **run: client.post("/api/solve", json=run).raise_for_status().json()
