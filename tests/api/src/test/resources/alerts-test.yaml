# For promtool test rules, beside monitoring/alerts.yaml.
rule_files: [alerts.yaml]
tests:
  - name: trouble fires every alert, and health none
    interval: 1m
    input_series:
      - {series: 'fusebox_breaker_state{target="ill",state="closed"}', values: 0x40}
      - {series: 'fusebox_calls_total{target="ill",outcome="failed"}', values: 0+60x40}
      - {series: 'fusebox_calls_total{target="ill",outcome="limited"}', values: 0+60x40}
      - {series: 'fusebox_attempts_total{target="ill"}', values: 0+120x40}
      - {series: 'fusebox_retries_total{target="ill"}', values: 0+60x40}
      - {series: 'fusebox_redis_mode{target="ill",mode="local_share"}', values: 1x40}
      - {series: 'fusebox_faults_active{target="ill"}', values: 1x40}
      - {series: 'fusebox_problems{target="ill"}', values: 1x40}
      - {series: 'fusebox_breaker_state{target="well",state="closed"}', values: 1x40}
      - {series: 'fusebox_calls_total{target="well",outcome="ok"}', values: 0+600x40}
      - {series: 'fusebox_calls_total{target="well",outcome="failed"}', values: 0+6x40}
      - {series: 'fusebox_attempts_total{target="well"}', values: 0+612x40}
      - {series: 'fusebox_retries_total{target="well"}', values: 0+6x40}
    promql_expr_test:
      - expr: count by (target) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples: [{labels: '{target="ill"}', value: 7}]
