"""The address that links give."""

import ifaddr
import pytest

from estoc_server import Server, Settings
from estoc_server.keys import load_keys
from estoc_server.tokens import Keyring
from tests.support.server import SECRET

LAPTOP = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.4", "wlan0": "192.168.1.20"}


@pytest.mark.parametrize(
    ("settings", "adapters", "address"),
    [
        ({"host": "0.0.0.0"}, LAPTOP, "http://192.168.1.20:80"),
        ({"host": "0.0.0.0"}, {"docker0": "172.17.0.1", "eth0": "10.0.0.4"}, "http://10.0.0.4:80"),
        ({"host": "0.0.0.0"}, {"lo": "127.0.0.1", "eth0": "169.254.3.3"}, "http://127.0.0.1:80"),
        ({"host": "0.0.0.0", "public_url": "https://example.org"}, LAPTOP, "https://example.org"),
        ({"host": "::"}, LAPTOP, "http://[::1]:80"),
        ({}, LAPTOP, "http://127.0.0.1:80"),
    ],
)
def test_a_link_opens_wherever_the_server_listens(monkeypatch, settings, adapters, address):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    server = Server(Settings(**settings), 80, Keyring(load_keys(None, (SECRET,))))
    assert server.link("T") == f"{address}/#token=T"
