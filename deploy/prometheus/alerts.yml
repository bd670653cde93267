groups:
  - name: waystone
    rules:
      # The processes that serve. Joining with it leaves a standby's idle series out of an alert.
      - record: waystone:serving
        expr: waystone_standing_by == 0

      - alert: WaystoneNotServed
        # A dead process has no series, so this remembers the worlds of the last day.
        expr: |
          group by (world) (max_over_time(waystone_healthy[1d]))
            unless on (world) (waystone_healthy == 1 and waystone:serving)
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: No healthy process serves world {{ $labels.world }}.

      - alert: WaystonePaused
        expr: waystone_paused == 1
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: World {{ $labels.world }} is held still until its mirror is back.

      - alert: WaystoneStoreDown
        expr: waystone_store_up == 0 and waystone:serving
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: World {{ $labels.world }} cannot reach its store. Saves and logins wait.

      - alert: WaystoneProcessDown
        expr: up{job="waystone"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The process at {{ $labels.instance }} does not answer.

      - alert: WaystoneNoStandby
        # Only for a world that has had one.
        expr: |
          waystone_standbys == 0 and waystone:serving
            and on (world) max_over_time(waystone_standing_by[1d]) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: World {{ $labels.world }} has no standby.

      - alert: WaystoneMirrorLags
        expr: waystone_mirror_lag_ticks > 10
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The mirror of world {{ $labels.world }} is {{ $value }} ticks behind.

      - alert: WaystoneDiskLags
        expr: waystone_journal_lag_ticks > 40
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The disk of world {{ $labels.world }} is {{ $value }} ticks behind.

      - alert: WaystoneTicksSlow
        expr: histogram_quantile(0.99, rate(waystone_tick_seconds_bucket[1m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: World {{ $labels.world }} takes over 50 ms for more than 1% of its ticks.

      - alert: WaystoneDesync
        expr: increase(waystone_desyncs_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A client's dungeon differed from that of world {{ $labels.world }}.
