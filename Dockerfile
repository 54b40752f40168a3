FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md /source/
COPY client /source/client
COPY engine /source/engine
COPY server /source/server
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 10001 crisiswire \
    && install --directory --owner crisiswire --mode 700 /data

USER crisiswire
ENV NUMBA_CACHE_DIR=/home/crisiswire/kernels
# Compiles the engine's kernels now, so that a container starts in seconds.
RUN crisiswire summarize --sample >/dev/null

# These addresses are beyond loopback, so the server refuses to start until `secure` has been run on the volume.
ENV CRISISWIRE_DATA_DIR=/data CRISISWIRE_LISTEN=0.0.0.0:50051 CRISISWIRE_WEB_LISTEN=0.0.0.0:8051
VOLUME /data
EXPOSE 50051 8051
HEALTHCHECK --start-period=60s CMD ["crisiswire", "health", "--ca-file", "/data/security/ca.pem", \
    "--cert-file", "/data/security/client.pem", "--key-file", "/data/security/client.key"]
ENTRYPOINT ["crisiswire"]
CMD ["serve"]
