#!/usr/bin/env python3
"""Takes llama-server's options, and answers a call that has its key with its alias, context and slots."""

import json
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

OPTIONS = dict(zip(sys.argv[1::2], sys.argv[2::2]))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200 if self.headers["Authorization"] == "Bearer " + os.environ["LLAMA_API_KEY"] else 401)
        self.end_headers()
        content = " ".join(OPTIONS[name] for name in ("--alias", "-c", "-np"))
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())


HTTPServer((OPTIONS["--host"], int(OPTIONS["--port"])), Handler).serve_forever()
