"""A class without browsers: each `Client` asks a room's routes as a phone's script does."""

import json
import urllib.error
import urllib.request


class Client:
    def __init__(self, url):
        self.url, self.cookies = url, urllib.request.HTTPCookieProcessor()
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), self.cookies)

    def send(self, path, content=None, kind="application/json"):
        """The status and the bytes of the answer. With `content`, it is a POST."""
        request = urllib.request.Request(f"{self.url}/rooms{path}", content, {"Content-Type": kind})
        try:
            with self._opener.open(request, timeout=120) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.status, refusal.read()

    def ask(self, path, body=None):
        """What a request that must succeed answers, or None if there is nothing new."""
        status, content = self.send(path, None if body is None else json.dumps(body).encode())
        assert status < 300, content
        return json.loads(content or "null")

    def join(self, code, nickname, entry=None):
        self.ask(f"/{code}/student")
        self.ask(f"/{code}/join", {"nickname": nickname})
        if entry:
            self.ask(f"/{code}/hand-in", {"entry": entry})
        return self
