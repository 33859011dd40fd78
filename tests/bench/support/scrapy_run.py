"""`python -m tests.bench.support.scrapy_run SITEMAP FILE`: the rival's part in one fetch."""

import gzip
import sys
from pathlib import Path

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.spiders import SitemapSpider

from studio.net.warc import COMPRESSION_LEVEL

SETTINGS = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "LOG_LEVEL": "ERROR",
    # Without these it is a little faster, and opens no socket but to the shop.
    "COOKIES_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class Keeper(SitemapSpider):
    name = "keeper"

    def parse(self, response):
        self.file.write(gzip.compress(response.body, COMPRESSION_LEVEL))


if __name__ == "__main__":
    with Path(sys.argv[2]).open("wb") as file:
        process = AsyncCrawlerProcess(SETTINGS)
        process.crawl(Keeper, sitemap_urls=[sys.argv[1]], file=file)
        process.start()
