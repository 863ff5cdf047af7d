import pytest

from tests.support.browser import CHROMIUM_NAMES, BrowserClient, launch_chromium, run_server

# A test's page is too short-lived to repay V8's optimizing compilers. The benchmarks keep the default flags.
LOW_CPU_FLAGS = (
    "--disable-gpu",
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --min-semi-space-size=64",
    "--v8-cache-options=code",
)
# Names for a loopback server that the browser treats as other sites, and as insecure.
TEST_DOMAIN_FLAGS = ("--host-resolver-rules=MAP *.test 127.0.0.1", "--no-proxy-server")


@pytest.fixture(scope="session")
def browser():
    with launch_chromium(("chromium-headless-shell", *CHROMIUM_NAMES), LOW_CPU_FLAGS + TEST_DOMAIN_FLAGS) as instance:
        yield instance


@pytest.fixture(scope="session")
def server():
    with run_server() as instance:
        yield instance


@pytest.fixture(scope="session")
def page_pool():
    return []


@pytest.fixture
def open_app(browser, server, page_pool):
    """Opens clients, and checks at teardown that none had a page error or sent a request to another host.

    Pages prefer reduced motion unless `is_animated` is set, because animations are rendered on the CPU.
    """
    clients = []

    def open_client(link="?step=1", address=server.address, is_animated=False, **options):
        page = page_pool.pop() if page_pool and address == server.address else None
        clients.append(BrowserClient(browser, address, link, page=page, is_animated=is_animated, **options))
        return clients[-1]

    yield open_client
    for client in clients:
        if client.address == server.address:
            page_pool.append(client.release_page())
        else:
            client.close_context()
        assert client.errors == []
        assert client.external_requests == []
