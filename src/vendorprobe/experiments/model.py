"""A deterministic stand-in for a model: OpenAI's embeddings, chat and Responses APIs, on loopback."""

import array
import base64
import json
import math
import re
import threading
import zlib
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from vendorprobe.experiments.facts import facts_in
from vendorprobe.experiments.protocol import Prompt

_DIMENSIONS = 1536
_FILLER = {"at", "did", "does", "in", "the", "what", "where", "who"}
_EMPTY = {"string": "none", "integer": 0, "number": 0, "boolean": False, "null": None}
_USAGE = dict.fromkeys(("prompt_tokens", "completion_tokens", "input_tokens", "output_tokens", "total_tokens"), 1)


def embedding(text: str, dimensions: int = _DIMENSIONS) -> list[float]:
    """Hashed word stems, so that texts which share words are near each other."""
    vector = [0.0] * dimensions
    for stem in {word[:4] for word in re.findall(r"\w+", text.lower()) if word not in _FILLER} or {""}:
        # Some engines keep only the leading dimensions.
        vector[zlib.crc32(stem.encode()) % min(dimensions, 384)] += 1
    length = math.hypot(*vector)
    return [part / length for part in vector]


def smallest(schema: dict[str, Any], root: dict[str, Any]) -> Any:
    """The smallest value that fits a JSON Schema."""
    if "$ref" in schema:
        target = root
        for part in schema["$ref"].split("/")[1:]:
            target = target[part]
        return smallest(target, root)
    if "const" in schema or "enum" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return None if {"type": "null"} in choices else smallest(choices[0], root)
    kind = schema.get("type", "object")
    if isinstance(kind, list):
        kind = "null" if "null" in kind else kind[0]
    if kind == "object":
        return {name: smallest(schema["properties"][name], root) for name in schema.get("required", ())}
    if kind == "array":
        return [smallest(schema["items"], root) for _ in range(schema.get("minItems", 0))]
    return schema.get("minimum", _EMPTY[kind])


class Model(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script: Callable[[Prompt], object] = lambda prompt: None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, path: str, request: dict[str, Any]) -> dict[str, Any]:
        common = {"id": "scripted", "model": request.get("model"), "created": 0, "usage": _USAGE}
        if path.endswith("/embeddings"):
            texts = request["input"] if isinstance(request["input"], list) else [request["input"]]
            vectors: list[Any] = [embedding(str(text), request.get("dimensions") or _DIMENSIONS) for text in texts]
            if request.get("encoding_format") == "base64":
                vectors = [base64.b64encode(array.array("f", vector).tobytes()).decode() for vector in vectors]
            data = [{"object": "embedding", "index": index, "embedding": each} for index, each in enumerate(vectors)]
            return {**common, "object": "list", "data": data}
        if path.endswith("/responses"):
            said = self._say(request["input"], request.get("text", {}).get("format", {}))
            content = [{"type": "output_text", "text": said, "annotations": []}]
            output = {
                "type": "message",
                "id": "scripted",
                "role": "assistant",
                "status": "completed",
                "content": content,
            }
            return {**common, "object": "response", "status": "completed", "output": [output]}
        form = request.get("response_format") or {}
        message = {"role": "assistant", "content": self._say(request["messages"], form.get("json_schema") or form)}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        if request.get("logprobs"):
            sure = {"token": "True", "logprob": 0.0}
            choice["logprobs"] = {"content": [{**sure, "top_logprobs": [sure]}]}
        return {**common, "object": "chat.completion", "choices": [choice]}

    def _say(self, messages: Any, form: dict[str, Any]) -> str:
        messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
        texts = [(message.get("role"), _text(message.get("content"))) for message in messages]
        schema = form.get("schema")
        untitled = "json" if form.get("type") == "json_object" else ""
        title = (schema.get("title") or form["name"]) if schema else untitled
        last = next((text for role, text in reversed(texts) if role == "user"), "")
        prompt = Prompt(title, "\n".join(text for _, text in texts), last)
        reply = self.script(prompt)
        if reply is None and title:
            reply = smallest(schema, schema) if schema else {}
        elif reply is None:
            # A plain answer repeats the facts it was shown, which tells what the engine retrieved.
            reply = " ".join(fact.text for fact in facts_in(prompt.text)) or "Nothing is known."
        return reply if isinstance(reply, str) else json.dumps(reply)


def _text(content: Any) -> str:
    return " ".join(part.get("text", "") for part in content) if isinstance(content, list) else content or ""


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(self.server.answer(self.path, request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
