# Build from the repository's root:
#   docker build -f deploy/Dockerfile -t foxing .
#   docker build -f deploy/Dockerfile -t foxing-cuda --target cuda .
# Every pip install takes its versions from requirements.txt.
# hadolint global ignore=DL3013

FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 \
    PIP_ROOT_USER_ACTION=ignore \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PYTHONUNBUFFERED=1 \
    HF_HUB_DISABLE_TELEMETRY=1
RUN useradd --uid 10001 --user-group --create-home --shell /usr/sbin/nologin foxing \
    && install -d -o foxing -g foxing /home/foxing/.cache

# For other engines, such as EXTRAS=cluster,tesseract and DEBIAN_PACKAGES=tesseract-ocr-rus.
ARG DEBIAN_PACKAGES=""
ARG EXTRAS=cluster
# hadolint ignore=DL3008,SC2086
RUN if [ -n "$DEBIAN_PACKAGES" ]; then \
        apt-get update \
        && apt-get install -y --no-install-recommends $DEBIAN_PACKAGES \
        && rm -rf /var/lib/apt/lists/*; \
    fi
RUN --mount=type=bind,target=/source \
    pip install --constraint /source/requirements.txt "/source[$EXTRAS]"

ENV HOME=/home/foxing \
    FOXING_GRPC_PORT=50051 \
    FOXING_METRICS_PORT=9464
WORKDIR /home/foxing
EXPOSE 50051 9464
ENTRYPOINT ["foxing"]
CMD ["--help"]

# For recognize on an NVIDIA GPU. CUDA and cuDNN come as wheels, in the versions that ONNX Runtime
# was built for; the host gives the driver.
FROM base AS cuda
RUN --mount=type=bind,target=/source \
    pip install --constraint /source/requirements.txt "/source[gpu]"
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001

FROM base AS foxing
USER 10001:10001
