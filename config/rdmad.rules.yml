# Prometheus alerts for rdmad-exporter, scraped by a job named "rdmad".
# The thresholds behind the findings are the daemon's; see rdmad.conf(5).
groups:
  - name: rdmad
    rules:
      - alert: RdmadScrapeFailing
        expr: up{job="rdmad"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "rdmad or its exporter is down on {{ $labels.instance }}."

      # The finding brings its own severity label.
      - alert: RdmaPortUnhealthy
        expr: rdmad_port_findings > 0
        for: 1m
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} on {{ $labels.instance }}: {{ $labels.code }}."
          description: "`rdmactl check {{ $labels.device }}/{{ $labels.port }}` gives the likely cause."

      - alert: RdmaExpectedPortMissing
        expr: rdmad_missing_ports > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} lacks {{ $value }} of its expected RDMA ports."

      - alert: RdmaNoActivePort
        expr: max without (device, port) (rdmad_port_active) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No RDMA port is active on {{ $labels.instance }}."

      - alert: RdmaDeviceUnreadable
        expr: rdmad_device_faults > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} cannot be read: {{ $labels.code }}."

      - alert: RdmaCountersStale
        expr: rdmad_sample_age_seconds > 120
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The counters of {{ $labels.device }} on {{ $labels.instance }} have stopped updating."
