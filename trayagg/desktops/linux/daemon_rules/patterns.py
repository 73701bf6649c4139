"""The daemons' three kinds of pattern, matched by the same C libraries that they use.

Python's own dialects differ from each in escapes, classes and anchors.
"""

import ctypes
import functools
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_size_t, c_void_p

Test = Callable[[str], bool]

_EXTENDED, _NEWLINE, _NO_GROUPS = 1, 4, 8  # the flags of regcomp
_MULTILINE, _NOT_EMPTY = 1 << 1, 1 << 10  # and of GRegex
_REGEX_BYTES = 256  # more than any C library's regex_t


def glob(pattern: str) -> Test:
    fnmatch, wanted = _libc().fnmatch, _bytes(pattern)
    return lambda text: not fnmatch(wanted, _bytes(text), 0)


@functools.cache  # what is compiled is never freed
def posix(pattern: str, *, by_line: bool = False) -> Test:
    """Raises ValueError."""
    libc, compiled = _libc(), ctypes.create_string_buffer(_REGEX_BYTES)
    if libc.regcomp(compiled, _bytes(pattern), _EXTENDED | _NO_GROUPS | _NEWLINE * by_line):
        raise ValueError(f"{pattern} is not a POSIX regular expression")
    return lambda text: not libc.regexec(compiled, _bytes(text), c_size_t(0), None, 0)


@functools.cache
def perl(pattern: str, *, by_line: bool = False, not_empty: bool = False) -> Test:
    """Raises ValueError."""
    glib = _glib()
    if not (compiled := glib.g_regex_new(_bytes(pattern), _MULTILINE * by_line, 0, None)):
        raise ValueError(f"{pattern} is not a regular expression")
    flags = _NOT_EMPTY * not_empty
    return lambda text: bool(glib.g_regex_match(compiled, _bytes(text), flags, None))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


@functools.cache
def _glib() -> ctypes.CDLL:
    try:
        glib = ctypes.CDLL("libglib-2.0.so.0")
    except OSError as error:
        raise ValueError("GLib, which reads its patterns, was not found") from error
    glib.g_regex_new.restype = c_void_p
    glib.g_regex_match.argtypes = c_void_p, c_char_p, c_int, c_void_p
    return glib
