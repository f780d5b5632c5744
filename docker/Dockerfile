# From the checkout's root:
#   docker build -f docker/Dockerfile -t glitchwatch:cpu .
#   docker build -f docker/Dockerfile -t glitchwatch:cuda --build-arg FLAVOUR=cuda .
FROM debian:12-slim AS build
# Debian removes old versions from its archive, so a pinned one would stop building.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/*
ARG FLAVOUR=cpu
WORKDIR /source
COPY . .
RUN tools/package.sh "$FLAVOUR" /opt/glitchwatch

FROM debian:12-slim
# For train's download, and for a client's TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
RUN useradd --uid 10001 --user-group --create-home --no-log-init glitchwatch
COPY --from=build /opt/glitchwatch /opt/glitchwatch
# The CUDA image brings CUDA's libraries. NVIDIA's container toolkit adds the driver's.
ENV PATH=/opt/glitchwatch/bin:$PATH \
    HOME=/home/glitchwatch \
    NVIDIA_DRIVER_CAPABILITIES=compute
USER 10001:10001
EXPOSE 50051 9464
# Only that it listens, since its certificate is not for 127.0.0.1.
HEALTHCHECK --interval=30s --timeout=15s --start-period=60s CMD ["bash", "-c", ": </dev/tcp/127.0.0.1/50051"]
ENTRYPOINT ["glitchwatch"]
CMD ["serve", "-m", "/models", "--listen", "0.0.0.0:50051", "--token-file", "/run/secrets/tokens", \
     "--tls-cert", "/run/secrets/server.crt", "--tls-key", "/run/secrets/server.key"]
