"""A server on loopback that stands in for a model's API, and serves git repositories."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

GIT_PREFIX = "/git"


class Mock(ThreadingHTTPServer):
    """Keeps each request to the model, and refuses it: the request already has the list of skills."""

    def __init__(self, repositories: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.repositories = repositories
        self.requests: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def git_url(self, name: str) -> str:
        return f"{self.url}{GIT_PREFIX}/{name}/.git"


class Handler(BaseHTTPRequestHandler):
    server: Mock

    def do_GET(self) -> None:
        self.do_POST()

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith(GIT_PREFIX):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + self.ask_git(body))
            return
        self.server.requests.append(body.decode(errors="replace"))
        self.send_response(400)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(b'{"error": {"code": 400, "message": "This is a mock."}}')

    def ask_git(self, body: bytes) -> bytes:
        path, _, query = self.path.removeprefix(GIT_PREFIX).partition("?")
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        return subprocess.run(["git", "http-backend"], input=body, env=variables, capture_output=True).stdout

    def log_message(self, *_: object) -> None:
        pass
