"""A loopback reverse proxy that stands in for a hosting service: it strips a prefix, and may not forward our routes."""

import re
import socket
import threading
from contextlib import suppress
from urllib.parse import unquote

PREFIX = "/~/+"


def _forward_bytes(source, target):
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def _send_html(client_socket, status, html):
    head = f"HTTP/1.1 {status} -\r\nContent-Type: text/html\r\nContent-Length: {len(html)}\r\nConnection: close\r\n\r\n"
    client_socket.sendall((head + html).encode())
    while client_socket.recv(2**16):  # closing with an unread request body would reset the connection
        pass


class PrefixProxy:
    """Serves `server_address` under PREFIX, and at `/parent?URL` a page with URL in a frame.

    If `route_status` is set, the proxy itself responds to the app's routes with that status.
    """

    def __init__(self, server_address, route_status=None):
        self.server_host, self.route_status = server_address.removeprefix("http://"), route_status
        self._listener, self._sockets = socket.create_server(("127.0.0.1", 0)), []
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept_connections, daemon=True).start()

    def get_app_url(self, hostname="127.0.0.1"):
        return f"http://{hostname}:{self.port}{PREFIX}"

    def drop_connections(self):
        while self._sockets:
            with suppress(OSError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        self._sockets.append(self._listener)
        self.drop_connections()
        self._listener.close()

    def _accept_connections(self):
        with suppress(OSError):
            while True:
                self._sockets.append(client_socket := self._listener.accept()[0])
                threading.Thread(target=self._handle_connection, args=[client_socket], daemon=True).start()

    def _handle_connection(self, client_socket):
        with client_socket, suppress(OSError):
            received = b""
            while b"\r\n\r\n" not in received:
                if not (data := client_socket.recv(2**16)):
                    return
                received += data
            head, _, body = received.partition(b"\r\n\r\n")
            path = head.split()[1].decode()
            if path.startswith("/parent?"):
                source = unquote(path.removeprefix("/parent?"))
                _send_html(client_socket, 200, f'<iframe src="{source}" width="1800" height="1000"></iframe>')
            elif not path.startswith(f"{PREFIX}/"):
                _send_html(client_socket, 404, "")
            elif self.route_status and "/_c45/" in path:
                _send_html(client_socket, self.route_status, "<!DOCTYPE html>")
            else:
                self._forward_request(client_socket, head.decode(), body)

    def _forward_request(self, client_socket, head, body):
        head = head.replace(PREFIX, "", 1).replace("Connection: keep-alive", "Connection: close")
        head = re.sub(r"(?m)^(Host: |Origin: http://)[^\r]*", rf"\g<1>{self.server_host}", head)
        hostname, port = self.server_host.split(":")
        with socket.create_connection((hostname, int(port))) as server_socket:
            server_socket.sendall(head.encode() + b"\r\n\r\n" + body)
            threading.Thread(target=_forward_bytes, args=[client_socket, server_socket], daemon=True).start()
            _forward_bytes(server_socket, client_socket)
