"""Ending processes. A signal only starts that, so a test must wait before it acts on the end."""

import signal
from contextlib import suppress

import psutil

from tests.support.waiting import wait_for


def ended(process):
    """Its sockets and locks go only with its last thread, well after its command line."""
    if psutil.WINDOWS:  # which has no zombies
        return not psutil.pid_exists(process.pid)
    with suppress(psutil.NoSuchProcess):
        is_zombie = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
        return is_zombie or not process.is_running()
    return True


def send(processes, number):
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)


def end(processes, number=signal.SIGTERM):
    send(processes, number)
    wait_for(lambda: all(map(ended, processes)), "processes to end")
