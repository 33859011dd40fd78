# This file has never been built. docs/deployment.md describes it.
FROM python:3.11-slim

RUN --mount=target=/source pip install --no-cache-dir "/source[servers]"
RUN useradd --create-home studio && install -d -o studio -m 700 /data

USER studio
ENV STUDIO_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["trinity-studio"]
CMD ["up", "--host", "0.0.0.0"]
