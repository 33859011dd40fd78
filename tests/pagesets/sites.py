"""Pages of unlike templates, to upload together."""

from studio.samples import sample_pages

SHOP = dict(sample_pages())
TOWNS = ["Zürich", "Málaga", "Besançon", "Tromsø"]
SHELL = b"<!doctype html><title>App</title><div id=root></div><script src=app.js></script>"
STRAY = b"<!doctype html><title>Gone</title><center><h1>404</h1><hr><address>Server</address>"


def forecast(town):
    days = "".join(f"<tr class=day><th>{n}<td class=high>{n + len(town)}" for n in range(len(town)))
    return (
        f"<!doctype html><meta charset=utf-8><title>{town} | Weather</title><div id=top>"
        f"<h2 class=town>{town}</h2></div><table class=week>{days}</table>"
    )


WEATHER = {f"weather/{n}.html": forecast(town).encode() for n, town in enumerate(TOWNS)}
MIXED = {**SHOP, **WEATHER, "gone.html": STRAY, "app.html": SHELL}


def on_platform(host, folder=""):
    """The forecasts of one of several sites that share a template."""
    link = f"<link rel=canonical href=https://www.{host}/today>" if host else ""
    return {
        f"{folder}{host}-{n}.html": (forecast(f"{town} {host}{folder}") + link).encode()
        for n, town in enumerate(TOWNS)
    }
