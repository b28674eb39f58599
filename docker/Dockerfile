# From the repository's root:
#     docker build -f docker/Dockerfile -t terraind .
#     docker run -p 8080:8080 -v terraind:/data terraind
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY tools/setup.sh tools/packages.txt tools/
RUN sh tools/setup.sh install build
COPY . .
RUN make install-bin CFLAGS=-O2 LDFLAGS=-s

FROM ${BASE}
COPY tools/setup.sh tools/packages.txt /tmp/setup/
# Anyone may write to /data, so that the container runs under whatever user it is given.
RUN sh /tmp/setup/setup.sh install runtime \
    && apt-get clean \
    && rm -rf /tmp/setup /var/lib/apt/lists/* \
    && install -d -m 1777 /data
COPY --from=build /usr/local/bin/terraind /usr/local/bin/

ENV TERRAIND_LISTEN=0.0.0.0:8080 TERRAIND_DATA=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=10s --start-period=5s CMD ["terraind", "health"]
ENTRYPOINT ["terraind"]
CMD ["serve"]
