"""Many clients on one server. They send a browser's requests but do not render, which would overload the machine."""

import gzip
import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.fitting import read_resident_bytes
from benchmarks.measuring import format_duration, print_heading, print_row
from benchmarks.tables import encode_csv, generate_continuous
from tests.support.browser import BrowserClient, Server, launch_chromium, run_server

CLIENT_COUNT, ARRIVAL_SECONDS, STEP_COUNT, STEP_INTERVAL_SECONDS = 200, 60, 20, 3.0
_TABLES = ("weather", "watermelon-2.0a", "penguins", "soybean", "diabetes", "credit-g")


def _read_cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class _SimulatedClient:
    """Sends the same requests as static/frames.js, at the same times."""

    def __init__(self, address: str, table: str, files: list[str]) -> None:
        self.host, self.token, self.request_count, self.prefetched_frames = address.removeprefix("http://"), "", 0, {}
        start, connection = time.perf_counter(), HTTPConnection(self.host)
        for path in files:
            connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
            connection.getresponse().read()
        self.websocket: ClientConnection = connect(f"ws://{self.host}/_stcore/stream", max_size=None, proxy=None)
        message = BackMsg()
        message.rerun_script.query_string = f"table={table}"
        self.websocket.send(message.SerializeToString())
        while not (reply := ForwardMsg.FromString(self.websocket.recv())).HasField("script_finished"):
            if (part := reply.delta.new_element.bidi_component).component_name == "c45_shell":
                data = json.loads(part.json)
        self.token, self.counter = data["token"], data["frame"]["counter"]
        self.open_seconds = time.perf_counter() - start

    def _post_json(self, name: str, message: object) -> dict:
        connection = HTTPConnection(self.host)
        connection.request(
            "POST", f"/_c45/{name}", json.dumps(message), {"C45-Client": self.token, "Accept-Encoding": "gzip"}
        )
        response = connection.getresponse()
        self.request_count += 1
        return json.loads(
            gzip.decompress(response.read()) if response.getheader("content-encoding") else response.read()
        )

    def prefetch_frames(self) -> None:
        step, first, last = (self.counter[name] for name in ("step", "first", "last"))
        required_steps = {
            str(n) for n in (step - 1, step + 1, step + 2, first, last) if first <= n <= last and n != step
        }
        while required_steps - self.prefetched_frames.keys():
            request = {"step": step, "cachedKeys": list(self.prefetched_frames)}
            self.prefetched_frames |= self._post_json("prefetch", request)["frames"]

    def press_next(self) -> None:
        step = self.counter["step"] % self.counter["last"] + 1
        request = {"moves": [f"to:{step}"], "needsFrame": True}
        frame = self.prefetched_frames.get(str(step)) or self._post_json("move", request)["frame"]
        self.counter = frame["counter"]
        assert self.counter["step"] == step

    def time_click(self) -> float:
        start = time.perf_counter()
        self._post_json("move", {"moves": [f"to:{self.counter['step']}", "attribute:1"], "needsFrame": True})
        return time.perf_counter() - start


def _simulate_session(
    address: str, table: str, files: list[str], delay: float
) -> tuple[float, list[float], float, int]:
    """Return the seconds to open, for each step and for one click, and the request count for the steps."""
    time.sleep(delay)
    client, step_times = _SimulatedClient(address, table, files), []
    with client.websocket:
        for _ in range(STEP_COUNT):
            due_time = time.perf_counter() + STEP_INTERVAL_SECONDS
            client.prefetch_frames()
            time.sleep(max(0, due_time - time.perf_counter()))
            client.press_next()
            step_times.append(time.perf_counter() - due_time)  # includes any wait for a late batch
        request_count = client.request_count
        return client.open_seconds, step_times, client.time_click(), request_count


def _measure_first_load(server: Server) -> tuple[list[str], int]:
    """Return the paths that a real browser fetches, and the total size in bytes."""
    with launch_chromium() as browser:
        page, files, sizes = browser.new_page(), [], []
        page.on("requestfinished", files.append)
        page.on("websocket", lambda websocket: websocket.on("framereceived", lambda frame: sizes.append(len(frame))))
        page.goto(server.address)
        page.locator(".tree .node").first.wait_for()
        page.wait_for_timeout(1000)
        sizes += [request.sizes()["responseBodySize"] for request in files]
        paths = [request.url.removeprefix(server.address) for request in files if request.method == "GET"]
        return [path for path in paths if path.startswith("/")], sum(sizes)


def _format_95th_percentile(times: list[float], target: float) -> str:
    percentile = statistics.quantiles(times, n=20)[-1]
    return format_duration(percentile) + " (missed)" * (percentile > target)


def _measure_class(server: Server, files: list[str], tables: list[str]) -> list[str]:
    start_cpu_seconds = _read_cpu_seconds(server)
    for table in tables[:30]:
        _SimulatedClient(server.address, table, files).websocket.close()
    open_cpu_seconds = (_read_cpu_seconds(server) - start_cpu_seconds) / 30

    start_cpu_seconds = _read_cpu_seconds(server)
    with ThreadPoolExecutor(CLIENT_COUNT) as pool:
        delays = [ARRIVAL_SECONDS * number / CLIENT_COUNT for number in range(CLIENT_COUNT)]
        results = list(
            pool.map(lambda table, delay: _simulate_session(server.address, table, files, delay), tables[30:], delays)
        )
    open_times, step_times, click_times, request_counts = zip(*results, strict=True)
    press_count, total_cpu_seconds = CLIENT_COUNT * STEP_COUNT, _read_cpu_seconds(server) - start_cpu_seconds
    return [
        _format_95th_percentile(list(open_times), 3),
        _format_95th_percentile([step for client_times in step_times for step in client_times], 0.3),
        _format_95th_percentile(list(click_times), 0.3),
        f"{1000 * total_cpu_seconds / press_count:.1f} ms",
        f"{sum(request_counts) / press_count:.2f}",
        format_duration(open_cpu_seconds),
        f"{read_resident_bytes(server.process.pid) / 1e6:.0f} MB",
    ]


def benchmark_concurrent_clients() -> None:
    title = f"{CLIENT_COUNT} visitors who arrive over a minute and step every {STEP_INTERVAL_SECONDS:.0f} s"
    print_heading(title, "", "Six bundled tables", "An exercise each", "Target")
    with run_server() as server:
        files, size = _measure_first_load(server)
        numbers = range(CLIENT_COUNT + 30)
        bundled = _measure_class(server, files, [_TABLES[number % len(_TABLES)] for number in numbers])
        exercises = _measure_class(server, files, [f"exercise-{number}-numeric-gaps" for number in numbers])
    targets = {
        "95% of openings within": "3 s",
        "95% of steps within (most are prefetched)": "300 ms",
        "95% of clicks within": "",
        "Server time a step, openings included": "10 ms",
        "Requests a step": "",
        "Server time for a first load": "150 ms",
        "Server memory": "",
    }
    for (name, target), *cells in zip(targets.items(), bundled, exercises, strict=True):
        print_row(name, *cells, target)
    print_row("Size of a first load", f"{size / 1e6:.2f} MB", "", "1.5 MB")


def benchmark_upload_memory() -> None:
    print_heading("Ten visitors who each upload 20 MB and grow its tree", "Moment", "Server memory")
    with launch_chromium() as browser, run_server() as server, tempfile.TemporaryDirectory() as directory:
        (path := Path(directory) / "large.csv").write_bytes(encode_csv(generate_continuous(115_000)))

        def print_memory(moment: str) -> None:
            print_row(moment, f"{read_resident_bytes(server.process.pid) / 1e6:.0f} MB")

        clients = [BrowserClient(browser, server.address, "data", (1024, 768)) for _ in range(10)]
        print_memory("before the uploads")
        for client in clients:
            client.upload_file(path)
            if client.page.get_by_role("button", name="Use this table").count():
                client.click_target("Use this table")
                client.go_to_page("Grow")
        time.sleep(2)
        accepted_count = sum(
            "large.csv" in client.page.locator(".st-key-table input").input_value() for client in clients
        )
        print_memory(f"with all ten there, and {accepted_count} tables taken")
        for client in clients:
            client.close_context()
        time.sleep(15)
        print_memory("15 s after they have left")
