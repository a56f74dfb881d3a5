"""A slow connection, whose answers a test holds back and lets through."""

import time

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Line:
    """Set it up before the page is opened."""

    def __init__(self, page):
        self.page, self.held, self.holding = page, [], False
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        self.browser, server = socket, socket.connect_to_server()
        socket.on_message(server.send)
        server.on_message(
            lambda message: (self.held.append if self.holding else socket.send)(message)
        )

    def hold_answer(self, action):
        """Do something, and wait until the server has answered it in full, unheard."""
        self.holding, start, deadline = True, len(self.held), time.monotonic() + 60
        action()
        while not any(map(_ends_a_run, self.held[start:])):
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(50)

    def let_through(self, count):
        for _ in range(count):
            self.browser.send(self.held.pop(0))

    def release(self):
        while self.held:
            self.let_through(1)
        self.holding = False


def _ends_a_run(message):
    message = ForwardMsg.FromString(message)
    return message.HasField("script_finished") and message.script_finished in (
        ForwardMsg.FINISHED_SUCCESSFULLY,
        ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY,
    )
