FROM python:3.14-slim

COPY pyproject.toml constraints.txt README.md /source/
COPY client /source/client
COPY engine /source/engine
COPY server /source/server
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 10001 crisiswire \
    && install --directory --owner crisiswire --mode 700 /data

USER crisiswire
ENV XDG_CACHE_HOME=/home/crisiswire/cache
RUN crisiswire prepare

# These addresses are beyond loopback, so the server refuses to start until `secure` has been run on the volume.
ENV CRISISWIRE_DATA_DIR=/data CRISISWIRE_LISTEN=0.0.0.0:50051 CRISISWIRE_WEB_LISTEN=0.0.0.0:8051
ENV CRISISWIRE_HEALTH_SOCKET=/home/crisiswire/health
VOLUME /data
EXPOSE 50051 8051
# The socket needs no certificate, and `env -i` keeps the container's settings for clients out of it.
HEALTHCHECK --start-period=60s \
    CMD ["env", "-i", "/usr/local/bin/crisiswire", "health", "--server", "unix:/home/crisiswire/health"]
ENTRYPOINT ["crisiswire"]
CMD ["serve"]
