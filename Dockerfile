FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/ark && /opt/ark/bin/pip install --no-cache-dir .

FROM python:3.11-slim
RUN groupadd --gid 10001 ark \
    && useradd --uid 10001 --gid ark --home-dir /data --no-create-home --shell /usr/sbin/nologin ark \
    && install -d -o ark -g ark -m 0700 /data
COPY --from=build /opt/ark /opt/ark
ENV PATH=/opt/ark/bin:$PATH ARK_HOST=0.0.0.0 ARK_PORT=3000
USER 10001:10001

# Holds .env, with the App's credentials, and the SQLite file. Large downloads pass through /tmp,
# so --read-only needs --tmpfs /tmp.
WORKDIR /data
VOLUME /data

EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "import http.client, os, sys; ark = http.client.HTTPConnection('127.0.0.1', int(os.environ['ARK_PORT']), timeout=5); ark.request('GET', '/healthz'); sys.exit(ark.getresponse().status != 200)"]

# Draining takes up to 35 s, and Docker waits 10: run with --stop-timeout 45.
ENTRYPOINT ["ark"]
CMD ["serve"]
