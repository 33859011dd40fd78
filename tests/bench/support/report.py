"""Markdown for figures."""


def table(header, rows):
    """A table whose floats have three decimals. None is a dash."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value):
    if value is None:
        return "–"
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else " ".join(value.split()).replace("|", r"\|")


def share(part, whole):
    return f"{part / whole:.2%} ({part:,} of {whole:,})" if whole else None


def milliseconds(seconds):
    return None if seconds is None else f"{seconds * 1000:,.2f} ms"


def times(ratio):
    return f"{ratio:.2f}x"
