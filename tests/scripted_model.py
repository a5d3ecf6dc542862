"""A language model on 127.0.0.1 that follows a script, in the protocols of Anthropic, OpenAI and Gemini."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: dict
    namespace: str = ""


def anthropic(step, id):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{id}", "name": step.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step, id):
    if isinstance(step, Call):
        item = {"type": "function_call", "call_id": id, "name": step.tool, "arguments": json.dumps(step.arguments)}
        item |= {"namespace": step.namespace} if step.namespace else {}
    else:
        item = {"type": "message", "id": id, "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    return [
        {"type": "response.created", "response": {"id": id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id}},
    ]


def gemini(step, _):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


ROUTES = {"/messages": anthropic, "/responses": responses, ":streamGenerateContent": gemini}


def texts_in(value):
    if isinstance(value, dict | list):
        return "\n".join(map(texts_in, value.values() if isinstance(value, dict) else value))
    return str(value)


def completion(step, id):
    """OpenAI's chat protocol, without streaming."""
    message = {"role": "assistant", "content": step}
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        message = {"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if isinstance(step, Call) else "stop"}
    usage = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}
    return {"id": id, "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}


class Raw(NamedTuple):
    """A reply of an endpoint that has gone wrong."""

    status: int
    body: str
    type: str = "application/json"


class ScriptedChat(ThreadingHTTPServer):
    """Each request gets the next of the `steps`: a text, a `Call`, a `Raw`, or a function of the request to one."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ChatHandler)
        self.url, self.steps, self.requests = f"http://127.0.0.1:{self.server_port}/v1", [], []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, *_):
        """A client that has given up is no fault."""


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(request := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        step = self.server.steps.pop(0) if self.server.steps else Raw(500, "The script is over.")
        step = step(request) if callable(step) else step
        reply = step if isinstance(step, Raw) else Raw(200, json.dumps(completion(step, str(id(request)))))
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.type)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """Each request that offers tools gets the next of the `steps`, a `Call` or a text, and is kept in `received`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.steps, self.received, self.count = f"http://127.0.0.1:{self.server_port}", [], [], 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, request):
        self.count += 1
        if not request.get("tools"):  # The agent wants a title or a summary.
            return "A summary."
        self.received.append(texts_in(request))
        return self.steps.pop(0) if self.steps else "Nothing is left to do."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), self.path.partition("?")[0]
        protocol = next((protocol for end, protocol in ROUTES.items() if path.endswith(end)), None)
        if not protocol:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(self.server.next_step(json.loads(body)), f"{self.server.count:06}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
