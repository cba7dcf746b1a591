apiVersion: v2
name: coppice
description: An authoritative world service for multiplayer games, as a single service or as a cluster.
# Both are the version of the release.
version: 1.1.0
appVersion: 1.1.0
# The first to allow a sleep before a container is stopped.
kubeVersion: ">=1.30.0-0"
