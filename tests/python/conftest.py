"""A model server on loopback that speaks both protocols, and the command line to compare with."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("MENDBENCH_BUILD", Path(__file__).parents[2] / "build"))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"] or self.headers["x-api-key"])
        answer = self.server.answers.pop(0) if len(self.server.answers) > 1 else self.server.answers[0]
        answer = answer(request) if callable(answer) else answer
        status, body = answer if isinstance(answer, tuple) else (200, self.reply_with(answer, request))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def reply_with(self, text, request):
        if self.path.endswith("/messages"):
            return {
                "type": "message",
                "role": "assistant",
                "model": request["model"],
                "content": [{"type": "text", "text": text}],
                "stop_reason": "end_turn",
                "usage": {"input_tokens": 30, "output_tokens": 5},
            }
        return {
            "model": request["model"],
            "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 30, "completion_tokens": 5, "total_tokens": 35},
        }

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    """It gives `answers` in turn, and the last one for ever. Each is a text, a status and body, or a function."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.answers, running.requests, running.keys = [""], [], []
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MENDBENCH_RULES", str(BUILD / "mendbench-rules"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture
def cli_path():
    return str(BUILD / "mendbench-cli")


@pytest.fixture
def cli(cli_path):
    return lambda *arguments, input="": subprocess.run(
        [cli_path, *arguments], input=input, capture_output=True, text=True, timeout=60, check=False
    )


@pytest.fixture
def ticket():
    return {
        "type": "object",
        "properties": {"category": {"enum": ["bug", "feature"]}, "summary": {"type": "string"}},
        "required": ["category", "summary"],
        "additionalProperties": False,
    }
