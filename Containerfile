# The server's image. docs/deployment.md says how to build and run it.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p net-server -p waystone-replay \
    && install -D -t /out/bin target/release/net-server target/release/waystone-replay \
    && install -d -m 700 /out/state/waystone /out/state/waystone-key

FROM rust:1.95-bookworm AS page
RUN apt-get update && apt-get install -y --no-install-recommends brotli clang jq \
    && rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN viewer/web/build /out/web

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin/ /usr/local/bin/
COPY --from=page /out/web/ /usr/local/share/waystone-web/
# A new volume takes the owner and mode of the folder that it is mounted on.
COPY --from=build --chown=10001:10001 /out/state/ /var/lib/
USER 10001:10001
# The default data folder is in here, so an operator's command needs no --data.
WORKDIR /var/lib/waystone
VOLUME /var/lib/waystone
EXPOSE 7777/udp 9777/tcp
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s \
    CMD ["net-server", "health", "--metrics", "127.0.0.1:9777"]
ENTRYPOINT ["net-server"]
CMD ["--listen", "0.0.0.0:7777", "--metrics", "0.0.0.0:9777"]
