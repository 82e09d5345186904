# One image for the three services and the CLI. Build it from the repository's root.
ARG BASE_IMAGE=node:26-trixie-slim
FROM ${BASE_IMAGE}
ENV XDG_CACHE_HOME=/opt/cache LANG=C.UTF-8
WORKDIR /opt/firmstack

# bootstrap.sh below would also install these packages, but this layer stays cached when the source changes.
COPY deploy/install-packages.sh deploy/packages/runtime.txt /tmp/packages/
RUN sed -e 's/#.*//' -e '/^\s*$/d' -e '/^postgresql$/d' -e '/^rabbitmq-server$/d' /tmp/packages/runtime.txt \
    | xargs -d '\n' sh /tmp/packages/install-packages.sh openjdk-25-jdk-headless \
    && rm -rf /tmp/packages /var/lib/apt/lists/*

COPY . .
RUN FS_SANDBOX=none sh deploy/bootstrap.sh deploy/src/main.ts image \
    && rm -rf /opt/cache/firmstack/pnpm /opt/cache/pnpm /root/.local/share/pnpm /root/.npm /var/lib/apt/lists/* \
    && chmod -R a+rX /opt/firmstack /opt/cache \
    && ln -s /opt/firmstack/deploy/firmstack /usr/local/bin/firmstack \
    && useradd --uid 10001 --home-dir /tmp --no-create-home firmstack \
    && install -d -o firmstack -g firmstack -m 700 /data /scratch \
    && install -d -o firmstack -g firmstack /credentials

USER 10001
# Bubblewrap cannot create namespaces in a container.
ENV FS_DATA_DIR=/data FS_SCRATCH_DIR=/scratch FS_HEALTH_FILE=/tmp/healthy FS_SANDBOX=landlock
ENTRYPOINT ["sh", "deploy/container.sh"]
CMD ["gateway"]
