"""Asks a Wayland compositor for the token with which another app may raise its window.

Only the focused window gets one, on its own connection. Qt has no call for that, so this speaks
the xdg-activation protocol through the library that Qt has loaded.
"""

import contextlib
import ctypes
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_uint32, c_void_p
from typing import Any

from PySide6.QtGui import QGuiApplication

_GET_REGISTRY, _BIND = 1, 0
_DESTROY, _GET_TOKEN = 0, 1
_SET_SERIAL, _SET_SURFACE, _COMMIT, _DESTROY_TOKEN = 0, 2, 3, 4
_LOWEST_ADDRESS = 1 << 16  # an older Qt numbers its windows, where a newer one gives the surface


class _Message(ctypes.Structure):
    _fields_ = ("name", c_char_p), ("signature", c_char_p), ("types", POINTER(c_void_p))


class _Interface(ctypes.Structure):
    _fields_ = (
        *(("name", c_char_p), ("version", c_int)),
        *(("request_count", c_int), ("requests", POINTER(_Message))),
        *(("event_count", c_int), ("events", POINTER(_Message))),
    )


def _interface(name: bytes, requests: list[bytes], events: list[bytes]) -> _Interface:
    """Messages are given by their signatures."""

    def table(signatures: list[bytes]) -> tuple[int, object]:
        messages = (_Message(name, each, (c_void_p * len(each))()) for each in signatures)
        return len(signatures), (_Message * len(signatures))(*messages)

    return _Interface(name, 1, *table(requests), *table(events))


_ACTIVATION = _interface(b"xdg_activation_v1", [b"", b"n", b"so"], [])
_TOKEN = _interface(b"xdg_activation_token_v1", [b"uo", b"s", b"o", b"", b""], [b"s"])
_GLOBAL = CFUNCTYPE(None, c_void_p, c_void_p, c_uint32, c_char_p, c_uint32)
_GLOBAL_REMOVE = CFUNCTYPE(None, c_void_p, c_void_p, c_uint32)
_DONE = CFUNCTYPE(None, c_void_p, c_void_p, c_char_p)


def activation_token() -> str | None:
    """For the click or the key that is being handled. None where there is no such thing."""
    app, window = QGuiApplication.instance(), QGuiApplication.focusWindow()
    if not (window and isinstance(app, QGuiApplication) and app.platformName() == "wayland"):
        return None
    native: Any = app.nativeInterface()
    if not hasattr(native, "lastInputSerial") or window.winId() < _LOWEST_ADDRESS:
        return None
    if not (seat := native.lastInputSeat()):
        return None
    with contextlib.closing(_Queue(native.display())) as queue:
        return queue.token(native.lastInputSerial(), c_void_p(seat), c_void_p(window.winId()))


class _Queue:
    """Events of our own on Qt's connection, which Qt never sees."""

    def __init__(self, display: int) -> None:
        self._library, self._display = ctypes.CDLL("libwayland-client.so.0"), c_void_p(display)
        self._endings, self._listeners = contextlib.ExitStack(), list[object]()
        self._queue = self._call("display_create_queue", self._display)
        self._endings.callback(self._call, "event_queue_destroy", self._queue)

    def close(self) -> None:
        self._endings.close()

    def token(self, serial: int, seat: c_void_p, surface: c_void_p) -> str | None:
        if not (activation := self._bind(_ACTIVATION)):
            return None
        self._endings.callback(self._request, activation, _DESTROY)
        token, given = self._create(activation, _GET_TOKEN, _TOKEN), list[bytes]()
        self._endings.callback(self._request, token, _DESTROY_TOKEN)
        self._request(token, _SET_SERIAL, c_uint32(serial), seat)
        self._request(token, _SET_SURFACE, surface)
        self._request(token, _COMMIT)
        self._listen(token, _DONE(lambda _data, _token, text: given.append(text)))
        return given[0].decode() if given else None

    def _bind(self, interface: _Interface) -> c_void_p | None:
        display = self._call("proxy_create_wrapper", self._display)
        self._endings.callback(self._call, "proxy_wrapper_destroy", display)
        self._call("proxy_set_queue", display, self._queue)
        kind = _Interface.in_dll(self._library, "wl_registry_interface")
        registry, offered = self._create(display, _GET_REGISTRY, kind), dict[bytes, int]()

        def on_global(_data: int, _registry: int, number: int, name: bytes, _version: int) -> None:
            offered[name] = number

        self._listen(registry, _GLOBAL(on_global), _GLOBAL_REMOVE(lambda *_: None))
        if not (number := offered.get(interface.name)):
            return None
        return self._create(registry, _BIND, interface, c_uint32(number), interface.name, 1)

    def _create(self, proxy: c_void_p, request: int, kind: _Interface, *values: object) -> c_void_p:
        marshal = "proxy_marshal_constructor_versioned"
        created = self._call(marshal, proxy, request, ctypes.byref(kind), 1, *values, None)
        self._endings.callback(self._call, "proxy_destroy", created)
        return created

    def _request(self, proxy: c_void_p, request: int, *values: object) -> None:
        self._call("proxy_marshal", proxy, request, *values)

    def _listen(self, proxy: c_void_p, *handlers: Any) -> None:
        """Return once the compositor has answered all that was asked."""
        table = (c_void_p * len(handlers))(*(ctypes.cast(each, c_void_p) for each in handlers))
        self._listeners.append((table, handlers))  # C keeps only their addresses
        self._call("proxy_add_listener", proxy, table, None)
        self._call("display_roundtrip_queue", self._display, self._queue)

    def _call(self, name: str, *values: object) -> c_void_p:
        function = self._library[f"wl_{name}"]
        function.restype = c_void_p
        return c_void_p(function(*values))
