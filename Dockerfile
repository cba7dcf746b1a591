# Maven calls npm for the dashboard, so the build needs both Node and a JDK.
FROM node:22-bookworm AS build
ENV JAVA_HOME=/opt/java/openjdk
ENV PATH=$JAVA_HOME/bin:$PATH
COPY --from=eclipse-temurin:17-jdk-jammy /opt/java/openjdk /opt/java/openjdk
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked --mount=type=cache,target=/root/.npm \
    ./mvnw --batch-mode --no-transfer-progress -DskipTests package

FROM eclipse-temurin:17-jre-jammy
# A new volume takes the owner of the folder that it is first mounted on, so each is made here.
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/coppice --shell /usr/sbin/nologin coppice \
    && install -d -o coppice -g coppice /var/lib/coppice \
        /secrets/database /secrets/prometheus /secrets/grafana /secrets/bots /secrets/cluster
COPY --chmod=755 ops/docker/ /usr/local/bin/
COPY --from=build /src/world-service/target/coppice.jar /src/load-tests/target/coppice-load.jar /opt/coppice/
COPY --chown=coppice worlds/highwood /opt/coppice/worlds/highwood
USER 10001:10001
# The data folder is ./data, for `serve` and `token` alike.
WORKDIR /var/lib/coppice
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/actuator/health/readiness"]
ENTRYPOINT ["coppice"]
CMD ["serve", "/opt/coppice/worlds/highwood"]
