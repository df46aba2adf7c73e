"""`minsup app`."""

import math
import os
import socket
from typing import Annotated

from typer import Option

from minsup.cli.options import given, tell
lazy from minsup.model.limits import parse_size, time_limit_seconds
lazy from minsup.ui import launch


def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    shared: Annotated[
        bool, Option("--shared", help="Use the limits for a class on loopback too, for a proxy.")
    ] = False,
    allowed_host: Annotated[
        list[str] | None,
        Option(help="A name that visitors reach it by; others are refused. Implies --shared."),
    ] = None,
    memory_limit: Annotated[
        str | None, Option(help="For one piece of work. Default: up to 1GB when shared.")
    ] = None,
    time_limit: Annotated[
        float | None, Option(help="Seconds for one piece of work. Default: 300, or 20 when shared.")
    ] = None,
    upload_limit: Annotated[
        str | None, Option(help="The largest upload. Default: 200MiB, or 25MiB when shared.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the app in a browser, if there is one.")] = True,
) -> None:
    """Open the app: compare engines, explore thresholds and step through the algorithms."""
    shared = shared or bool(allowed_host) or not launch.is_loopback(host)
    settings = given(
        MINSUP_SHARED=1 if shared else None,
        MINSUP_MEMORY_LIMIT=None if memory_limit is None else parse_size(memory_limit),
        MINSUP_TIME_LIMIT=None if time_limit is None else time_limit_seconds(time_limit),
    )
    os.environ.update({name: str(value) for name, value in settings.items()})
    upload = parse_size(upload_limit or f"{launch.SHARED_UPLOAD_MEGABYTES if shared else 200}MiB")
    port = launch.free_port(host, port)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    tell(f"minsup is at http://{f'[{name}]' if ':' in name else name}:{port} (Ctrl-C stops it).")
    if not launch.is_loopback(host):
        tell("Anyone who can reach this port can use it: there is no login.")
    hosts = launch.allowed_hosts(host, shared, allowed_host or ())
    launch.serve(host, port, hosts, math.ceil(upload / 2**20), browser and not shared)
