"""A class on a real JupyterHub on 127.0.0.1: each student moves a slider twice a second.

The students speak the kernel's own protocol over the hub's proxy, as a browser does. Needs `jupyterhub` and
`configurable-http-proxy` on PATH. The run is bounded, and stops its own servers.
"""

import asyncio
import json
import random
import re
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

from tests.support.lab import free_port, private_jupyter, serving

from .timing import print_heading, print_row

STUDENTS, SECONDS, SECONDS_BETWEEN_DRAGS = 30, 60, 10
_GAP_SECONDS, _MOST_IN_FLIGHT = 0.022, 10  # As in wire.js.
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
c.Spawner.env_keep = ["PATH", "PYTHONPATH", "NLWIDGETS_DATA"]
c.JupyterHub.services = [{{"name": "class", "api_token": "{token}"}}]
c.JupyterHub.load_roles = [
    {{"name": "class", "services": ["class"], "scopes": ["admin:users", "admin:servers", "access:servers"]}}
]
"""
_EXPLORER = """import nlwidgets as nl
e = nl.SplineExplorer(nl.datasets.wage(), x="age", y="wage", knots=[25, 40, 60])
display(e)
print(e._wire.model_id, next(member for member, role in e._wire.members.items() if role == "rule"))"""


class Student:
    def __init__(self, address, token, name):
        self.address, self.name, self.headers = address, name, {"Authorization": f"token {token}"}
        self.knot, self.socket = 40, None
        self.sent = self.answered = 0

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
        kernels = f"/user/{self.name}/api/kernels"
        self.kernel = f"{kernels}/{(await self.call(kernels))['id']}"
        self.socket = await websocket_connect(
            HTTPRequest(f"ws://{self.address}{self.kernel}/channels", headers=self.headers, request_timeout=300)
        )

    async def write(self, kind, content):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.name, "username": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content, "channel": "shell"}
        await self.socket.write_message(json.dumps(message))
        return header["msg_id"]

    async def read(self):
        frame = await asyncio.wait_for(self.socket.read_message(), 300)
        if isinstance(frame, bytes):  # A count, the offsets of the parts, the JSON, then its buffers.
            frame = frame[int.from_bytes(frame[4:8]) : int.from_bytes(frame[8:12])]
        reply = json.loads(frame)
        assert reply["header"]["msg_type"] != "error", reply["content"]
        return reply

    async def run(self, code):
        """What the code prints."""
        request, replies = await self.write("execute_request", {"code": code, "silent": False}), [{}]
        while replies[-1].get("execution_state") != "idle":
            if (reply := await self.read())["parent_header"].get("msg_id") == request:
                replies.append(reply["content"])
        return "".join(reply.get("text", "") for reply in replies)

    async def arrive(self, door):
        async with door:
            await self.log_in()
            await self.new_kernel()
            self.wire, self.knots = (await self.run(_EXPLORER)).split()

    async def work(self, seconds):
        """For each drag: the curves that came back, and the ms from letting go to the last, or NaN if it was wrong."""
        drags, start = [], time.perf_counter()
        for number in range(seconds // SECONDS_BETWEEN_DRAGS):
            await asyncio.sleep(start + (number + random.random()) * SECONDS_BETWEEN_DRAGS - time.perf_counter())
            drags.append(await self.drag(to=random.choice([age for age in range(30, 56) if abs(age - self.knot) > 9])))
        return drags

    async def drag(self, to):
        """A second's drag of the middle knot, in the messages that wire.js sends."""
        frames, first = [], self.sent + 1
        listening = asyncio.create_task(self.gather_frames(frames))
        await self.carry("drag_start", self.knot, is_final=True)
        for place in np.linspace(self.knot, to, round(1 / _GAP_SECONDS)):
            await asyncio.sleep(_GAP_SECONDS)
            if self.sent - self.answered < _MOST_IN_FLIGHT:
                await self.carry("drag", place, is_final=False)
        self.last, self.knot, released = self.sent + 1, to, time.perf_counter()
        await self.carry("drag_end", to, is_final=True)
        await listening
        codes = [found for frame in frames for found in re.findall(r"knots=\[[^]]*\]", json.dumps(frame))]
        has_landed = self.sent > first and codes[-1:] == [f"knots=[25, {to}, 60]"]
        return len(set(codes)), 1000 * (time.perf_counter() - released) if has_landed else np.nan

    async def carry(self, event, x, is_final):
        alone, self.sent = self.sent == self.answered, self.sent + 1
        inputs = [[self.knots, event, {"event": event, "index": 1, "point": {"x": x, "y": 0}, "is_latest": True}]]
        message = {"page": 1, "number": self.sent, "sent": 1000 * time.perf_counter(), "alone": alone, "inputs": inputs}
        content = {"method": "custom", "content": message | {"is_final": is_final}}
        await self.write("comm_msg", {"comm_id": self.wire, "data": content})

    async def gather_frames(self, frames):
        self.last = None
        while self.answered != self.last:
            if (content := (await self.read())["content"]).get("comm_id") == self.wire:
                frames.append(content["data"]["content"])
                self.answered = frames[-1]["answers"]


def _processes(hub, name=None):
    """The hub's descendants, or one student's server and its kernels."""
    everyone = psutil.Process(hub.pid).children(recursive=True)
    return [process for process in everyone if name in (None, process.environ().get("JUPYTERHUB_USER"))]


def _cpu_seconds(hub):
    return sum(sum(process.cpu_times()[:2]) for process in _processes(hub))


async def _hold_class(hub, address, token):
    lone, *others = students = [Student(address, token, f"student{number}") for number in range(STUDENTS)]
    door = asyncio.Semaphore(3)
    print_heading(
        "Students", "Drags", "Lost", "Curves a drag", "Median ms to land", "95th percentile", "CPU ms a drag",
        "MB a student",
    )  # fmt: skip
    for arriving, group, seconds in (([lone], [lone], SECONDS // 3), (others, students, SECONDS)):
        await asyncio.gather(*(student.arrive(door) for student in arriving))
        before = _cpu_seconds(hub)
        curves, times = np.concatenate(await asyncio.gather(*(student.work(seconds) for student in group))).T
        cost = 1000 * (_cpu_seconds(hub) - before) / len(times)
        memory = sum(process.memory_full_info().pss for process in _processes(hub, lone.name)) / 1e6
        landing = np.nanpercentile(times, [50, 95])
        print_row(len(group), len(times), np.isnan(times).sum(), curves.mean(), *landing, cost, memory)


def main(words, seed):
    ports, token = [free_port() for _ in range(3)], secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "jupyterhub_config.py").write_text(_CONFIG.format(ports=ports, token=token, folder=folder))
        address, environment = f"127.0.0.1:{ports[0]}", private_jupyter(Path(folder, "home"))
        with serving(
            [sys.executable, "-m", "jupyterhub"], f"http://{address}/hub/api", cwd=folder, env=environment
        ) as hub:
            asyncio.run(_hold_class(hub, address, token))
