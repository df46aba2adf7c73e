"""Starting the server."""

import ipaddress
import os
import socket
from pathlib import Path

from streamlit.web import cli

from minsup.model.errors import InputError

_SCRIPT = Path(__file__).with_name("start") / "app.py"
_FIRST_PORT = 8501
_PORTS_TO_TRY = 100


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def free_port(host: str, port: int | None) -> int:
    """The port asked for, or else the first free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else range(_FIRST_PORT, _FIRST_PORT + _PORTS_TO_TRY):
        try:
            socket.create_server((host, candidate), family=family).close()
        except OSError as error:
            problem = os.strerror(code) if (code := error.errno or 0) > 0 else "Unknown host"
        else:
            return candidate
    raise InputError(
        f"Cannot listen on {host}, port {port or _FIRST_PORT}: {problem}. "
        "Choose another --port or --host."
    )


def serve(host: str, port: int, upload_megabytes: int, open_browser: bool) -> None:
    """Run until Ctrl-C. These flags outrank any Streamlit settings of the user's."""
    flags = {
        "server.address": host,
        "server.port": port,
        "server.maxUploadSize": upload_megabytes,
        "browser.gatherUsageStats": False,
        # To word its greeting, Streamlit would ask an outside service for this machine's address.
        "logger.hideWelcomeMessage": True,
        **({} if open_browser else {"server.headless": True}),
    }
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    cli.main(["run", str(_SCRIPT), *arguments], prog_name="streamlit", standalone_mode=False)
