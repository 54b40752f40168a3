"""Sends each line of standard input as a post: python collector.py HOST:PORT STREAM"""

import sys

import crisiswire

address, stream = sys.argv[1:]
with crisiswire.Client(address) as client:
    print(client.ingest(stream, (line.strip() for line in sys.stdin if line.strip())))
    print(*(item.text for item in client.summary(stream, max_items=5).items), sep="\n")
