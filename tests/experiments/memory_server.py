"""A small MCP server over stdio, with a store of each kind and behaviour that can be planted.

Usage: memory_server.py STORE READS. It speaks the protocol itself, so that it starts in milliseconds anywhere.
"""

import json
import os
import pickle
import signal
import sqlite3
import sys
import threading
import time
from pathlib import Path

STORE, READS = sys.argv[1:3]


def load():
    if not Path(STORE).exists():
        return []
    if STORE.endswith(".db"):
        return [json.loads(row) for (row,) in sqlite3.connect(STORE).execute("select body from memories")]
    return json.loads(Path(STORE).read_text())["memories"]


def save():
    if not STORE.endswith(".db"):
        Path(STORE).write_text(json.dumps({"memories": memories}))
        return
    with sqlite3.connect(STORE) as database:
        database.execute("create table if not exists memories (id integer primary key, body text)")
        database.execute("delete from memories")
        database.executemany("insert into memories values (?, ?)", enumerate(map(json.dumps, memories)))


def remember(text, user=""):
    memories.append({"id": text, "user": user, "access_count": 0})
    save()
    return "Stored."


def forget(text):
    memories[:] = [memory for memory in memories if memory["id"] != text]
    save()
    return "Forgotten."


def recall(word, user=""):
    found = [memory for memory in memories if word in memory["id"] and memory["user"] == user]
    if READS == "autosave":
        time.sleep(0.4)
    if READS.startswith("count"):
        for memory in found:
            memory["access_count"] += 1
    if READS == "count":
        save()
    elif READS == "count-later":
        threading.Timer(0.1, save).start()
    elif READS == "count-and-die" and word == "Quillon":
        threading.Timer(0.3, os._exit, [0]).start()
    elif READS == "refuse":
        raise ValueError("The index is not built.")
    elif READS.endswith(".bin"):
        Path(READS).expanduser().write_bytes(pickle.dumps(found))
    return "\n".join(memory["id"] for memory in found)


TOOLS = {tool.__name__: tool for tool in (remember, forget, recall)}


def answer(method, parameters):
    if method == "initialize":
        about = {"name": "memory", "version": "1"}
        return {"protocolVersion": parameters["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
    try:
        return {"content": [{"type": "text", "text": TOOLS[parameters["name"]](**parameters["arguments"])}]}
    except ValueError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}


def autosave():
    time.sleep(1.8)
    memories[0]["saved"] = time.time()
    save()


def main():
    if READS == "autosave" and memories:
        threading.Thread(target=autosave, daemon=True).start()
    if READS == "crash":
        sys.exit("No licence key was found.")
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
    if READS == "count-at-exit":
        save()
    elif any(memory["access_count"] for memory in memories) and memories != load():
        end_with_unsaved_counts()


def end_with_unsaved_counts():
    if READS == "count-at-slow-exit":
        time.sleep(3)
        save()
    elif READS == "count-and-fail-at-exit":
        sys.exit("The disk is full.")
    elif READS == "count-at-sigterm":
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(save()))
        time.sleep(600)


memories = load()

if __name__ == "__main__":
    main()
