import asyncio
import ctypes
import os
import shutil
import subprocess
from importlib.util import find_spec

import pytest
from support.programs import require
from support.speech_services import download_models

_NETWORK = 0x40000000


@pytest.fixture(scope="session")
def models():
    """Fetched before the network is taken away."""
    asyncio.run(download_models())


@pytest.fixture
def loopback_only():
    """The SIP stack binds RTP on every interface, so the test's thread moves to a namespace with none but loopback."""
    require(shutil.which("sipp") and shutil.which("ip"), "SIPp is not installed: run .ci/install.")
    require(find_spec("baresip"), "The SIP stack is not installed: run `uv sync --extra phone`.")
    libc, home = ctypes.CDLL(None), os.open("/proc/thread-self/ns/net", os.O_RDONLY)
    require(libc.unshare(_NETWORK) == 0, "A network namespace needs root.")
    try:
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        yield
    finally:
        assert libc.setns(home, _NETWORK) == 0
        os.close(home)
