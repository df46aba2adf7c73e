"""Starting the server, and several visitors on a shared one."""

import socket

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from minsup.ui.host import is_shared
from minsup.ui.launch import allowed_hosts, is_loopback
from tests.browser import has_ended, serving, wait_until
from tests.support import ROOT, run_cli
from tests.visitor import Visitor

MINSUP = "minsup", "app", "--no-browser", "--port"
STREAMLIT = "streamlit", "run", ROOT / "app.py", "--server.headless=true", "--server.port"
PROXIED = {"X-Forwarded-Proto": "https"}
SMALL = {"data": "han-allelectronics", "sweep": "count", "count": "2", "engines": "eclat"}
# Hours of counting, in little memory.
ENDLESS = {"data": "households", "support": "1", "engines": "vertical:counting=scan"}


@pytest.fixture(scope="module")
def shared():
    with serving(
        "--shared", "--time-limit", 600, "--memory-limit", "300MB", "--upload-limit", "2MiB"
    ) as server:
        yield server


def start_endless(visitor):
    visitor.open(**ENDLESS, seconds=600).click("run")
    return visitor.wait_for(lambda: "Measuring Vertically" in visitor.text)


def is_refused(server, host, headers=None):
    try:
        with Visitor(server.url, host, headers) as visitor:
            return "for one person" in visitor.open(**SMALL).text and not visitor.all("button")
    except InvalidStatus as refusal:
        return refusal.response.status_code == 403


def busiest_worker(server):
    def load(worker):
        try:
            return worker.cpu_percent(0.3)
        except psutil.NoSuchProcess:  # one that compiled kernels can end at any moment
            return -1

    return max(psutil.Process(server.process.pid).children(), key=load)


@pytest.mark.parametrize("command", [MINSUP, STREAMLIT], ids=["minsup", "streamlit"])
def test_the_server_is_private_and_leaves_no_worker(command, tmp_path):
    with serving(command=command, cwd=tmp_path) as server, Visitor(server.url) as visitor:
        process = psutil.Process(server.process.pid)
        listening = [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        assert not visitor.open(**SMALL).errors
        assert visitor.config.gather_usage_stats is False
        assert visitor.widget("compare_seconds").max == 300
        assert is_refused(server, "lab.example")
        assert is_refused(server, "localhost", PROXIED)
        workers = process.children()
        assert workers
        process.kill()
        wait_until(lambda: all(map(has_ended, workers)), 60)


def test_a_port_in_use_is_one_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_cli("app", "--no-browser", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert done.stderr.startswith("minsup: Cannot listen on 127.0.0.1")


def test_visitors_wait_in_line_and_cancel_frees_the_machine(shared):
    with Visitor(shared.url) as first, Visitor(shared.url) as second:
        start_endless(first)
        second.open(**SMALL).click("run").wait_for(lambda: "number 1 in line" in second.text)
        worker = busiest_worker(shared)
        first.click("cancel").finish_sweep()
        assert has_ended(worker)
        assert "Stopped after 0 of 1 points" in first.text
        assert list(second.finish_sweep().tables[0]["itemsets"]) == [13]


def test_a_long_sweep_lets_a_short_one_through(shared):
    with Visitor(shared.url) as first, Visitor(shared.url) as second:
        # Each point takes seconds, and none is skipped, as the engines differ.
        engines = [f"hash:buckets={2**power}" for power in range(16)]
        first.open(data="households", support="35", engines=engines, seconds=4).click("run")
        second.open(**SMALL).click("run").finish_sweep()
        assert list(second.tables[0]["itemsets"]) == [13]
        assert first.open().widget("run").disabled
        first.click("cancel").finish_sweep()


def test_a_sweep_ends_when_its_visitor_leaves(shared):
    with Visitor(shared.url) as visitor:
        start_endless(visitor)
        worker = busiest_worker(shared)
    wait_until(lambda: has_ended(worker), 60)


def test_a_link_cannot_raise_the_limits(shared):
    with Visitor(shared.url) as visitor:
        visitor.open(**SMALL, seconds=10**6, megabytes=10**6, threads=64)
        limits = [visitor.widget(f"compare_{name}") for name in ("seconds", "megabytes", "threads")]
        assert [(limit.default, limit.max) for limit in limits] == [(600, 600), (300, 300), (1, 1)]
        assert visitor.widget("saved_run").max_upload_size_mb == 2


def test_a_link_names_no_code_and_no_path(shared, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("p,q\n")
    with Visitor(shared.url) as visitor:
        assert "is not on this server" in visitor.open(data=secret).text
        assert not visitor.all("plotly_chart")
        visitor.open(data="dhp", engines="tests.bench.miners:crash").click("run")
        assert "There is no engine" in visitor.errors[0].replace("\\", "")
        assert not visitor.all("plotly_chart")


def test_only_loopback_counts_as_private():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(is_loopback, ["0.0.0.0", "::", "192.0.2.1", "", None, "lab.example"]))
    assert is_shared("0.0.0.0", {})
    assert not is_shared("127.0.0.1", {"Host": "localhost:8501"})


def test_a_proxy_may_use_any_name_unless_names_are_given():
    assert allowed_hosts("127.0.0.1", True, ()) == ["*"]
    named = allowed_hosts("127.0.0.1", True, ["lab.example"])
    assert {*named} == {"lab.example", "localhost", "127.0.0.1", "::1"}


def test_behind_a_platforms_proxy_the_limits_are_those_for_a_class(tmp_path):
    with (
        serving(command=STREAMLIT, cwd=tmp_path) as server,
        Visitor(server.url, "lab.example", PROXIED) as visitor,
    ):
        visitor.open(**SMALL)
        assert (visitor.widget("compare_seconds").max, visitor.widget("compare_threads").max) == (
            20,
            1,
        )
        assert visitor.open("data", data="own-0").widget("missing-own-0").max_upload_size_mb == 25
