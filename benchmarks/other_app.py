"""Sends a notification every 20 ms until its input ends, and prints its waits and a peak memory.

It is a process of its own, so that it does not wait for the Python of a flood's sender.
"""

import asyncio
import json
import select
import sys

import psutil

from tests.support.flood import chat, one_by_one

address, service = sys.argv[1], psutil.Process(int(sys.argv[2]))
memory = []


def calls():
    print(flush=True)
    while not select.select([sys.stdin], [], [], 0)[0]:
        memory.append(service.memory_info().rss)
        yield chat(1)


times = asyncio.run(one_by_one(address, calls(), pause=0.02))
print(json.dumps([sorted(end - start for start, end in times), max(memory)]))
