"""A phone with no browser: it makes the page's requests by hand."""

import http.client
import itertools
import json
import time
from contextlib import closing


class Phone:
    def __init__(self, port, code=None, character=None):
        self.port, self.token, self.requests = port, "", itertools.count()
        if code:
            self.token = self.ask("join", {"code": code})[1]["token"]
        if character:
            assert self.ask("sit", {"character": character})[0] == 200

    def ask(self, path, body=None, **headers):
        usual = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        data = body if body is None or isinstance(body, str) else json.dumps(body)
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=10)) as connection:
            connection.request("GET" if body is None else "POST", f"/api/{path}", data, usual | headers)
            self.response = connection.getresponse()
            return self.response.status, json.loads(self.response.read())

    def form_when(self, holds):
        """The form, once the server has heard of a change."""
        deadline = time.monotonic() + 10
        while not holds(form := self.ask("form")[1]):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return form

    def change(self, asked):
        return self.ask("change", {"request": str(next(self.requests)), **asked})

    def roll(self, request="1", **asked):
        return self.ask("roll", {"request": request, **asked})
