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
COPY --from=build /opt/glitchwatch /opt/glitchwatch
# The CUDA image brings CUDA's libraries. NVIDIA's container toolkit adds the driver's.
ENV PATH=/opt/glitchwatch/bin:$PATH \
    NVIDIA_DRIVER_CAPABILITIES=compute
USER 10001:10001
EXPOSE 50051 9464
HEALTHCHECK --interval=30s --timeout=15s --start-period=60s CMD ["glitchwatch", "health"]
ENTRYPOINT ["glitchwatch"]
CMD ["serve", "-m", "/models", "--listen", "0.0.0.0:50051", "--token-file", "/run/secrets/tokens"]
