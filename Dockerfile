FROM python:3.15-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY assets assets
COPY engine engine
COPY bot bot
RUN python -m venv /opt/sandtable \
    && /opt/sandtable/bin/pip install --no-cache-dir --only-binary :all: -c constraints.txt .

FROM python:3.15-slim
RUN useradd --system --uid 10001 --home-dir /data sandtable \
    && install -d -o sandtable -m 700 /data
COPY --from=build /opt/sandtable /opt/sandtable
ENV PATH=/opt/sandtable/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SANDTABLE_DATABASE=/data/sandtable.db
USER sandtable
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=10s --start-period=60s CMD ["sandtable", "health"]
# In this form the bot is the first process, so it receives SIGTERM and stops cleanly.
ENTRYPOINT ["sandtable"]
CMD ["serve"]
