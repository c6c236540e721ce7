# Prometheus alert rules for Fusebox. Add this file to rule_files.
groups:
  - name: fusebox
    rules:
      - alert: FuseboxBreakerOpen
        # A breaker that keeps probing is open and half-open in turn.
        expr: fusebox_breaker_state{state="closed"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The breaker of {{ $labels.target }} has not been closed for 2 minutes.
      - alert: FuseboxCallsFailing
        expr: >-
          sum by (job, target) (rate(fusebox_calls_total{outcome=~"failed|timedOut"}[5m]))
          / sum by (job, target) (rate(fusebox_calls_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to {{ $labels.target }} fail or time out."
      - alert: FuseboxCallsRefused
        expr: >-
          sum by (job, target) (rate(fusebox_calls_total{outcome=~"limited|full|shed"}[5m]))
          / sum by (job, target) (rate(fusebox_calls_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to {{ $labels.target }} are refused for lack of capacity."
      - alert: FuseboxRetriesMultiplyLoad
        expr: >-
          sum by (job, target) (rate(fusebox_attempts_total[5m]))
          / (sum by (job, target) (rate(fusebox_attempts_total[5m])) - sum by (job, target) (rate(fusebox_retries_total[5m])))
          > 1.15
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Retries multiply the load of {{ $labels.target }} by {{ $value | humanize }}.
      - alert: FuseboxRedisUnreachable
        expr: fusebox_redis_mode{mode="local_share"} == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use Redis, and holds itself to its share of each shared limit."
      - alert: FuseboxFaultLeftOn
        expr: fusebox_faults_active > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Injected faults have been in force on {{ $labels.instance }} for 30 minutes.
      - alert: FuseboxProblem
        expr: fusebox_problems > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has an unusable annotation, a broken config file or a failed hook. See fusebox status."
