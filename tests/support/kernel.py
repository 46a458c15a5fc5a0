"""A real kernel, sent cells the way JupyterLab sends them, with no browser."""

import ast
import os
from contextlib import contextmanager
from pathlib import Path

from jupyter_client.manager import start_new_kernel

PATIENCE_SECONDS = 120


@contextmanager
def notebook_kernel(folder, **variables):
    """The kernel of `folder`/lesson.ipynb."""
    environment = os.environ | {"JPY_SESSION_NAME": str(Path(folder, "lesson.ipynb")), **variables}
    environment["IPYTHONDIR"] = str(Path(folder, ".ipython"))
    manager, client = start_new_kernel(cwd=str(folder), env=environment, startup_timeout=PATIENCE_SECONDS)
    try:
        yield Kernel(client, manager.provisioner.pid)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


class Kernel:
    def __init__(self, client, pid):
        self.client, self.pid = client, pid

    def run(self, cell, code):
        """The cell's outputs. With None for `cell`, it is run as nbclient would run it."""
        return self._execute({"cellId": cell} if cell else {}, code=code, silent=False, store_history=True)[0]

    def act(self, code):
        """Run code outside any cell, as a widget's callback does."""
        self._execute({}, code=code, silent=True)

    def eval(self, expression):
        _, reply = self._execute({}, code="", silent=True, user_expressions={"value": f"repr({expression})"})
        result = reply["user_expressions"]["value"]
        assert result["status"] == "ok", result
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def _execute(self, metadata, **content):
        request = self.client.session.msg("execute_request", content, metadata=metadata)
        self.client.shell_channel.send(request)
        outputs = []
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE_SECONDS)
            kind, body = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if body.get("execution_state") == "idle":
                break
            assert kind != "error", "\n".join(body["traceback"])
            if kind in ("stream", "display_data", "execute_result"):
                outputs.append({"output_type": kind, **body})
        reply = self.client.get_shell_msg(timeout=PATIENCE_SECONDS)
        while reply["parent_header"]["msg_id"] != request["msg_id"]:
            reply = self.client.get_shell_msg(timeout=PATIENCE_SECONDS)
        assert reply["content"]["status"] == "ok", reply["content"]
        return outputs, reply["content"]
