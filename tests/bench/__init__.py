"""The benchmark: `python -m tests.bench CORPUS [PART ...]` prints Markdown.

Each module here is a part. Its docstring gives the heading and the method, and its `run(corpus)`
yields blocks of Markdown. What the parts share is in `support`.
"""
