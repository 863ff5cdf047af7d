"""The hosts and URLs at which the app can be reached."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

import ifaddr

from explorer.errors import InputError
from explorer.language import lazy, quote_text

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
LOOPBACK_BY_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Name prefixes of virtual network adapters.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "virtualbox", "vmware", "hyper-v")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_loopback_url(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "localhost")


def format_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def format_origin(url: SplitResult) -> str:
    """Return the origin of `url` as in an Origin header: lower case, and without a default port."""
    return f"{url.scheme}://{url.netloc.lower()}".removesuffix(":443" if url.scheme == "https" else ":80")


def parse_public_url(text: str, option_name: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(text.rstrip("/"))
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not (url.query or url.fragment):
            return url
    message = lazy("{option} takes a full URL such as {example}, not {url}.", option=option_name, url=quote_text(text))
    raise InputError(message.fill(example="https://example.edu/trees"))


def list_network_urls(host: str, port: int) -> list[str]:
    """Return the URLs that other computers can use, physical adapters first. No network traffic is sent."""
    if host not in LOOPBACK_BY_WILDCARD:
        return [] if is_loopback(host) else [format_url(host, port)]
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.nice_name.lower().startswith(_VIRTUAL))
    addresses = (ip_address(ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str))
    return [format_url(str(ip), port) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
