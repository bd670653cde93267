# For `promtool test rules`. Each test lists every alert that fires, so a false alarm fails it too.
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: a failover warns, and is no outage
    interval: 1m
    input_series:
      - {series: 'up{job="waystone", instance="a"}', values: 1 1 0x9}
      - {series: 'waystone_healthy{world="w", instance="a"}', values: 1 1 stale}
      - {series: 'waystone_standing_by{world="w", instance="a"}', values: 0 0 stale}
      - {series: 'waystone_standbys{world="w", instance="a"}', values: 1 1 stale}
      - {series: 'waystone_healthy{world="w", instance="b"}', values: 1x11}
      - {series: 'waystone_standing_by{world="w", instance="b"}', values: 1 1 0x9}
      - {series: 'waystone_standbys{world="w", instance="b"}', values: 0x11}
      - {series: 'waystone_store_up{world="w", instance="b"}', values: 0 0 1x9}
    promql_expr_test:
      - expr: &firing group by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m45s
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="WaystoneProcessDown"}', value: 1}
          - {labels: '{alertname="WaystoneNoStandby"}', value: 1}

  - name: a world with only a standby, or with nothing, is not served
    interval: 1m
    input_series:
      - {series: 'waystone_healthy{world="waiting"}', values: 1x30}
      - {series: 'waystone_standing_by{world="waiting"}', values: 1x30}
      - {series: 'waystone_healthy{world="gone"}', values: 1 stale}
      - {series: 'waystone_standing_by{world="gone"}', values: 0 stale}
    alert_rule_test:
      - alertname: WaystoneNotServed
        eval_time: 30m
        exp_alerts:
          - exp_labels: {world: waiting, severity: critical}
            exp_annotations: {summary: No healthy process serves world waiting.}
          - exp_labels: {world: gone, severity: critical}
            exp_annotations: {summary: No healthy process serves world gone.}

  - name: a lone world is quiet until it is in trouble
    interval: 1m
    input_series:
      - {series: 'waystone_healthy{world="w"}', values: 1x20}
      - {series: 'waystone_standing_by{world="w"}', values: 0x20}
      - {series: 'waystone_standbys{world="w"}', values: 0x20}
      - {series: 'waystone_store_up{world="w"}', values: 1x10 0x9}
      - {series: 'waystone_paused{world="w"}', values: 0x10 1x9}
      - {series: 'waystone_mirror_lag_ticks{world="w"}', values: 1x10 30x9}
      - {series: 'waystone_journal_lag_ticks{world="w"}', values: 10x10 100x9}
      - {series: 'waystone_desyncs_total{world="w"}', values: 0x10 1x9}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="WaystoneStoreDown"}', value: 1}
          - {labels: '{alertname="WaystonePaused"}', value: 1}
          - {labels: '{alertname="WaystoneMirrorLags"}', value: 1}
          - {labels: '{alertname="WaystoneDiskLags"}', value: 1}
          - {labels: '{alertname="WaystoneDesync"}', value: 1}

  - name: ticks are slow once a tenth pass their budget
    interval: 15s
    input_series:
      - {series: 'waystone_tick_seconds_bucket{world="w", le="0.05"}', values: 0+300x39 12000+270x40}
      - {series: 'waystone_tick_seconds_bucket{world="w", le="0.1"}', values: 0+300x80}
      - {series: 'waystone_tick_seconds_bucket{world="w", le="+Inf"}', values: 0+300x80}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
      - expr: *firing
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="WaystoneTicksSlow"}', value: 1}
