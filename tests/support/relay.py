"""A loopback TCP relay between a browser and a server, which a test can disconnect."""

import socket
import threading
from contextlib import suppress


class TcpRelay:
    def __init__(self, address):
        self.port = int(address.rsplit(":", 1)[1])
        self.is_disconnected, self.sockets = False, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept_connections, daemon=True).start()

    def _accept_connections(self):
        while True:
            client_socket = self.listener.accept()[0]
            try:
                if self.is_disconnected:
                    raise ConnectionError
                server_socket = socket.create_connection(("127.0.0.1", self.port))
            except OSError:
                client_socket.close()
                continue
            self.sockets += [client_socket, server_socket]
            for pair in ((client_socket, server_socket), (server_socket, client_socket)):
                threading.Thread(target=self._forward_bytes, args=pair, daemon=True).start()

    def _forward_bytes(self, source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def drop_connections(self):
        self.is_disconnected = True
        while self.sockets:
            with suppress(OSError):
                self.sockets.pop().shutdown(socket.SHUT_RDWR)

    def allow_connections(self):
        self.is_disconnected = False
