"""Sees and clicks what a headless desktop shows."""

import io
import itertools
import socket
import struct
import subprocess
import time

from PIL import Image, ImageChops, ImageGrab

WIDTH, HEIGHT = 1280, 800
LEFT_BUTTON, MIDDLE_BUTTON = 0x110, 0x112
VISIBLE = 12  # of 255: a fainter change is a shadow
SMALLEST_POPUP = 16  # pixels high; the pointer is less, or off screen


def grab(env):
    if "WAYLAND_DISPLAY" in env:
        shot = subprocess.check_output(["grim", "-t", "ppm", "-"], env=env, timeout=30)
        return Image.open(io.BytesIO(shot))
    return ImageGrab.grab(xdisplay=env["DISPLAY"])


def changes(before, after, rows, leftmost):
    """The boxes, top to bottom, in which two screenshots differ in those rows, from that column."""
    changed = ImageChops.difference(before, after).convert("L").point(lambda v: v > VISIBLE)
    changed.paste(0, (0, 0, leftmost, HEIGHT))
    in_row = changed.getprojection()[1]
    boxes = []
    for differs, run in itertools.groupby(rows, in_row.__getitem__):
        band = list(run)
        if differs and len(band) >= SMALLEST_POPUP:
            left, _, right, _ = changed.crop((0, band[0], WIDTH, band[-1] + 1)).getbbox()
            boxes.append((left, band[0], right, band[-1] + 1))
    return boxes


def click(env, x, y):
    """A real left click, after which the pointer leaves, since hovering keeps a popup up."""
    if "WAYLAND_DISPLAY" in env:
        click_wayland(env["WAYLAND_DISPLAY"], x, y)
        return
    steps = f"mousemove {x + 1} {y} sleep 0.1 mousemove {x} {y} sleep 0.1 click 1 sleep 0.1"
    away = f"mousemove {WIDTH // 3} {HEIGHT // 2}"
    subprocess.run(["xdotool", *steps.split(), *away.split()], env=env, check=True, timeout=30)


def click_wayland(display, x, y, which=LEFT_BUTTON):
    """Through wlroots' virtual pointer. Nothing tells when the app has seen it, hence pauses."""
    root, registry, manager, pointer = 1, 2, 3, 4
    motion, button, frame = 1, 2, 4
    interface = b"zwlr_virtual_pointer_manager_v1\0"
    with socket.socket(socket.AF_UNIX) as wayland:
        wayland.settimeout(30)
        wayland.connect(display)

        def request(target, opcode, *numbers, prefix=b"", pause=0.0):
            body = prefix + struct.pack(f"{len(numbers)}I", *numbers)
            wayland.sendall(struct.pack("II", target, (len(body) + 8) << 16 | opcode) + body)
            time.sleep(pause)

        request(root, 1, registry)
        offered = b""
        while interface not in offered:
            offered += wayland.recv(65536)
        at = offered.index(interface)
        request(registry, 0, 1, manager, prefix=offered[at - 8 : at + len(interface)])
        request(manager, 0, 0, pointer, pause=0.3)
        for offset in (1, 0):
            request(pointer, motion, 1, x + offset, y, WIDTH, HEIGHT)
            request(pointer, frame, pause=0.1)
        for pressed in (1, 0):
            request(pointer, button, 2, which, pressed)
            request(pointer, frame, pause=0.1)
