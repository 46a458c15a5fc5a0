"""A class on a real JupyterHub on 127.0.0.1: each student moves a slider twice a second.

The students speak the kernel's own protocol over the hub's proxy, as a browser does. Needs `jupyterhub` and
`configurable-http-proxy` on PATH. The run is bounded, and stops its own servers.
"""

import asyncio
import json
import random
import secrets
import sys
import tempfile
import time
import uuid
from pathlib import Path

import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from nlwidgets.course.copies.lessons import find_notebooks, lesson_folder, prepared
from tests.support.lab import free_port, private_jupyter, serving

from .timing import print_heading, print_row

STUDENTS, SECONDS, MOVES_PER_SECOND = 30, 120, 2
_CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "null"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.args = ["--allow-root"]
c.Spawner.http_timeout = c.Spawner.start_timeout = 300
c.Spawner.environment = {{"OPENBLAS_NUM_THREADS": "1"}}
c.Spawner.env_keep = ["PATH", "NLWIDGETS_DATA"]
c.JupyterHub.services = [{{"name": "class", "api_token": "{token}"}}]
c.JupyterHub.load_roles = [
    {{"name": "class", "services": ["class"], "scopes": ["admin:users", "admin:servers", "access:servers"]}}
]
"""
_EXPLORER = """import nlwidgets as nl
e = nl.SplineExplorer(nl.datasets.wage(), x="age", y="wage", knots=[25, 40, 60])
display(e)
print(e.controls["degree"].model_id, e.readout.model_id)"""


class Student:
    def __init__(self, address, token, name):
        self.address, self.name, self.headers = address, name, {"Authorization": f"token {token}"}
        self.degree, self.socket = 3, None

    async def call(self, path, method="POST"):
        body = "{}" if method == "POST" else None
        request = HTTPRequest(f"http://{self.address}{path}", method, self.headers, body, request_timeout=300)
        return json.loads((await AsyncHTTPClient().fetch(request)).body or "{}")

    async def log_in(self):
        await self.call(user := f"/hub/api/users/{self.name}")
        await self.call(f"{user}/server")
        for _ in range(600):
            if (await self.call(user, "GET"))["server"]:
                return
            await asyncio.sleep(0.5)
        raise TimeoutError(self.name)

    async def new_kernel(self):
        if self.socket:
            self.socket.close()
            await self.call(self.kernel, "DELETE")
        kernels = f"/user/{self.name}/api/kernels"
        self.kernel = f"{kernels}/{(await self.call(kernels))['id']}"
        self.socket = await websocket_connect(
            HTTPRequest(f"ws://{self.address}{self.kernel}/channels", headers=self.headers, request_timeout=300)
        )

    async def send(self, kind, content):
        """Send one message, and gather what the kernel says about it until it is idle."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.name, "username": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content, "channel": "shell"}
        await self.socket.write_message(json.dumps(message))
        replies = []
        while not replies or replies[-1].get("execution_state") != "idle":
            frame = await asyncio.wait_for(self.socket.read_message(), 300)
            if isinstance(frame, bytes):  # A count, the offsets of the parts, the JSON, then its buffers.
                frame = frame[int.from_bytes(frame[4:8]) : int.from_bytes(frame[8:12])]
            if (reply := json.loads(frame))["parent_header"].get("msg_id") == header["msg_id"]:
                assert reply["header"]["msg_type"] != "error", reply["content"]
                replies.append(reply["content"])
        return replies

    async def run(self, code):
        return "".join(
            reply.get("text", "") for reply in await self.send("execute_request", {"code": code, "silent": False})
        )

    async def arrive(self, door):
        async with door:
            await self.log_in()
            await self.new_kernel()
            self.slider, self.readout = (await self.run(_EXPLORER)).split()

    async def work(self, seconds):
        """The reply time of each move in ms, and NaN for one whose readout did not show the new model."""
        times, start = [], time.perf_counter()
        for move in range(seconds * MOVES_PER_SECOND):
            await asyncio.sleep(start + (move + random.random()) / MOVES_PER_SECOND - time.perf_counter())
            self.degree = self.degree % 5 + 1
            data, sent = {"method": "update", "state": {"value": self.degree}, "buffer_paths": []}, time.perf_counter()
            replies = await self.send("comm_msg", {"comm_id": self.slider, "data": data})
            shown = [reply["data"]["state"]["value"] for reply in replies if reply.get("comm_id") == self.readout]
            is_right = any(f"intercept <b>{self.degree + 4}</b>" in text for text in shown)
            times.append(1000 * (time.perf_counter() - sent) if is_right else np.nan)
        return times


def _processes(hub, name=None):
    """The hub's descendants, or one student's server and its kernels."""
    everyone = psutil.Process(hub.pid).children(recursive=True)
    return [process for process in everyone if name in (None, process.environ().get("JUPYTERHUB_USER"))]


def _cpu_seconds(hub):
    return sum(sum(process.cpu_times()[:2]) for process in _processes(hub))


async def _hold_class(hub, address, token):
    lone, *others = students = [Student(address, token, f"student{number}") for number in range(STUDENTS)]
    door = asyncio.Semaphore(3)
    print_heading("Students", "Moves", "Lost", "Median ms", "95th percentile ms", "CPU ms a move", "MB a student")
    for arriving, group, seconds in (([lone], [lone], SECONDS // 3), (others, students, SECONDS)):
        await asyncio.gather(*(student.arrive(door) for student in arriving))
        before = _cpu_seconds(hub)
        times = np.concatenate(await asyncio.gather(*(student.work(seconds) for student in group)))
        cost = 1000 * (_cpu_seconds(hub) - before) / len(times)
        memory = sum(process.memory_full_info().pss for process in _processes(hub, lone.name)) / 1e6
        print_row(len(group), len(times), np.isnan(times).sum(), *np.nanpercentile(times, [50, 95]), cost, memory)
    sizes = {}
    for path in find_notebooks(lesson_folder()):
        await lone.new_kernel()
        for cell in prepared(path, solutions=False).cells:
            if cell.cell_type == "code":
                await lone.run(cell.source)
        sizes[path.stem] = sum(process.memory_info().rss for process in _processes(hub, lone.name)) / 1e6
    print_heading("Heaviest lesson", "Resident MB of its server and kernel")
    print_row(max(sizes, key=sizes.get), max(sizes.values()))


def main(words, seed):
    ports, token = [free_port() for _ in range(3)], secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "jupyterhub_config.py").write_text(_CONFIG.format(ports=ports, token=token, folder=folder))
        address, environment = f"127.0.0.1:{ports[0]}", private_jupyter(Path(folder, "home"))
        with serving(
            [sys.executable, "-m", "jupyterhub"], f"http://{address}/hub/api", cwd=folder, env=environment
        ) as hub:
            asyncio.run(_hold_class(hub, address, token))
