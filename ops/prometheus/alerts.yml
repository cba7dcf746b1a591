# docs/guides/operations.md has these as a table. Routes are under /api/v1/worlds/WORLD.
groups:
  - name: coppice
    rules:
      - alert: CoppiceDown
        expr: up{job="coppice"} == 0 or absent(up{job="coppice"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape Coppice {{ $labels.instance }}
          action: >-
            Read the error on Prometheus's Targets page. A 401 means that its token has expired or the key has changed:
            give it a new viewer token. Otherwise read the service's log, which says why it stopped or will not start.

      - alert: CoppiceWorldNotServing
        expr: coppice_world_serving == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.world }} or one of its matches stands still and refuses every hit"
          action: >-
            The service's log names the cause. If it is the database, bring that back, and play resumes by itself.
            If another process has taken the world, stop this one.

      # A world that has never loaded has no series of its own.
      - alert: CoppiceWorldCannotLoad
        expr: coppice_worlds{state="failed"} > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} worlds on {{ $labels.instance }} cannot be loaded"
          action: >-
            GET /api/v1/worlds names each, with the reason. Give the service the memory or the handlers that it lacks, or
            replace, restore or delete the world. The other worlds are served meanwhile.

      - alert: CoppiceLoopStalled
        expr: coppice_loop_stall_seconds >= 10
        labels: {severity: critical}
        annotations:
          summary: A world's loop on {{ $labels.instance }} has not turned for {{ $value | humanizeDuration }}
          action: >-
            The log names the world and shows where its thread is. Restart the service if nothing does so when liveness
            fails. Nothing acknowledged is lost.

      # Its world is soon loaded again, or was a match that has ended, so no other alert need fire.
      - alert: CoppiceHandlerStuck
        expr: coppice_handler_threads_stuck > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} calls to handlers on {{ $labels.instance }} have not returned"
          action: >-
            The log names the handler and shows where its thread is. Restart the service with a corrected jar, before so
            many calls are stuck that the handler is refused.

      - alert: CoppiceMemoryNearlyFull
        expr: sum by (job, instance) (coppice_world_memory_bytes) / on (job, instance) coppice_memory_limit_bytes > 0.9
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The worlds on {{ $labels.instance }} take {{ $value | humanizePercentage }} of the memory that they may
          action: >-
            At the limit, play that adds state is refused. Restart the service with a larger heap (-Xmx), or respawn,
            repair or remove something. coppice_world_memory_bytes shows which world has grown.

      # One or two slow commits are a hiccup. One that hangs raises CoppiceWorldNotServing.
      - alert: CoppiceCommitsFailing
        expr: increase(coppice_commit_failures_total[5m]) >= 3
        labels: {severity: critical}
        annotations:
          summary: Commits of {{ $labels.world }} fail or take over 2 s
          action: >-
            Check the database's reachability, free disk and locks; the service's log has the error. Do not restart the
            service: it tries the same commit again, and nothing acknowledged is lost.

      # One client can be broken or lying. Three point to the server or to a release.
      - alert: CoppiceDesyncsOnSeveralClients
        expr: coppice_clients_desynced >= 3
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} clients of {{ $labels.world }} have desynced within 5 minutes"
          action: >-
            Read GET /desyncs, and see what they share. One build or platform: roll that client
            back. One wall or spawner on every build: suspect the server, and POST /resync it. Then POST /verify.

      - alert: CoppiceDesyncUnhealed
        expr: coppice_clients_mismatching > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.world }} has had a client with an unhealed desync for 2 minutes"
          action: >-
            POST /verify names the client and the first difference. POST /resync for that client, and verify again.
            If it still differs, disconnect it with DELETE /clients/ID.

      # Averaged, since every joiner is held back for a moment, and a saturated client is not at every scrape.
      - alert: CoppiceBudgetsSaturated
        expr: >-
          avg_over_time(coppice_clients_saturated[2m]) / avg_over_time(coppice_clients[2m]) > 0.25
          or coppice_matches_worst_saturated_ratio > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Byte budgets hold back {{ $value | humanizePercentage }} of the clients of {{ $labels.world }} or of one match
          action: >-
            They lag, and lose nothing. Raise maxBytesPerSecond and burstBytes together with PATCH /network, or give
            clients smaller views. If most bytes are catch_up, GET /measure shows which walls make joining costly.
            The log names a match.

      # 100 ms is the default time between flushes: a longer pass delays them.
      - alert: CoppiceSlowTicks
        expr: >-
          histogram_quantile(0.99, rate(coppice_tick_seconds_bucket[2m])) > 0.1
          or coppice_matches_worst_slow_tick_ratio > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: One tick in 100 of {{ $labels.world }} or of one match takes over 100 ms
          action: >-
            Compare tick and commit time in Grafana. If commits are slow too, it is the database or its disk. Otherwise
            look at CPU, garbage collection and the game's handlers, and raise minFlushInterval with PATCH /network.
            The log names a match.

      # A daily backup has two hours to spare. A world that has had none counts from when it was made.
      # The range bridges the gap while a world moves or the service restarts.
      - alert: CoppiceBackupTooOld
        expr: max by (world) (last_over_time(coppice_backup_age_seconds[5m])) > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.world }} has had no good backup for {{ $value | humanizeDuration }}"
          action: >-
            Read the output of the last `coppice backup`, which names what failed, and run it again. If nothing runs it,
            schedule it. GET /api/v1/backups gives the time of each world's last good backup.

      # Discovery drops a dead node, which leaves no failing scrape for CoppiceDown. So these two look at what there was.
      - alert: CoppiceClusterDown
        expr: >-
          absent(coppice_cluster_nodes{status="up"} > 0)
          and on () max(max_over_time(coppice_cluster_nodes{status="up"}[7d])) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No node of the cluster is up
          action: >-
            Start the nodes, and read their logs if they do not stay up. If you stopped the cluster on purpose, silence
            this alert, which ends a week after the last node did.

      - alert: CoppiceNodesMissing
        expr: >-
          max_over_time(max(coppice_cluster_nodes{status="up"})[1d:1m])
          - (max(coppice_cluster_nodes{status="up"}) > 0) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The cluster has {{ $value }} fewer nodes than it had within the last day
          action: >-
            GET /api/v1/nodes lists those that are left. Start the others, since one more failure may stop the cluster.
            If you removed them on purpose, silence this alert for a day.

      # Only the nodes of a cluster have these series. A takeover is over well within a minute.
      - alert: CoppiceWorldsUnowned
        expr: max(coppice_cluster_worlds_unowned) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} worlds have had no node for a minute"
          action: >-
            GET /api/v1/nodes names them. If half the nodes are down, start them. Otherwise the nodes' logs say why a
            world does not load. If a single node was started on this database, stop it and restart the nodes in turn.

      - alert: CoppiceNodesFailing
        expr: sum(increase(coppice_cluster_takeovers_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Worlds were taken over from a node that did not hand them over
          action: >-
            Nothing acknowledged is lost. The log of the node that took them names the one that failed. See that it is
            running again, and look in its log for a crash, a long pause or a lost network.
