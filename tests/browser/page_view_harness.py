"""Serves the page view by itself, around pages that a test gives it."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from studio.formats.preview import PREVIEW_CSP, render_preview

FRONTEND = Path(__file__).parents[2] / "frontend"
BUNDLER = FRONTEND / "node_modules" / ".bin" / "esbuild"

ENTRY = """
import { h, render } from "preact";
import { PageView } from "./src/page-view";
import "./src/styles/index.css";

Object.assign(window, { picks: [], hovers: [], keys: [] });
document.addEventListener("keydown", (event) => keys.push(event.key));
let props = {
  previewUrl: "/preview",
  mode: "rendered",
  marks: [],
  onPick: (pick) => picks.push(JSON.parse(JSON.stringify(pick))),
  onHover: (id) => hovers.push(id),
};
window.show = (changes) => {
  props = { ...props, ...changes };
  render(h(PageView, props), document.body);
};
document.body.style.height = "100vh";
"""
SHELL = """<!doctype html><html lang=en><meta charset=utf-8><title>Page view</title>
<link rel=stylesheet href=/stdin.css><body><script src=/stdin.js></script>"""
SHELL_CSP = "default-src 'self'"


class Harness(ThreadingHTTPServer):
    def __init__(self, folder, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        command = [BUNDLER, "--bundle", f"--outdir={folder}", "--log-level=error"]
        subprocess.run(command, input=ENTRY, text=True, cwd=FRONTEND, check=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.files = {
            "/": ("text/html", SHELL, SHELL_CSP),
            "/stdin.js": ("text/javascript", (folder / "stdin.js").read_text(), None),
            "/stdin.css": ("text/css", (folder / "stdin.css").read_text(), None),
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def show(self, tab, page, load_asset=None, *, policy=PREVIEW_CSP, **props):
        self.files["/preview"] = ("text/html", render_preview(page, load_asset), policy)
        tab.goto(self.url)
        tab.evaluate(
            "props => show(JSON.parse(props))", json.dumps({"source": page.source} | props)
        )
        tab.wait_for_selector("[role=application][aria-busy=false]")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        kind, text, policy = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        if policy:
            self.send_header("Content-Security-Policy", policy)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        """The requests are kept in a list instead."""
