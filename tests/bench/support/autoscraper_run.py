"""Runs in AutoScraper's own environment: learns from the JSON on standard input, and times it."""

import json
import sys
import time

from autoscraper import AutoScraper

pages = json.load(sys.stdin)
start = time.process_time()
scraper = AutoScraper()
for html, wanted in pages:
    scraper.build(html=html, wanted_dict=wanted, update=True)
seconds = time.process_time() - start
json.dump(
    {"seconds": seconds, "fields": sorted({r["alias"] for r in scraper.stack_list})}, sys.stdout
)
