# For `promtool test rules`. Host "good" has an unused second port and must raise nothing.
rule_files:
  - ../../config/rdmad.rules.yml

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="rdmad",instance="good"}', values: 1+0x10}
      - {series: 'up{job="rdmad",instance="bad"}', values: 0+0x10}
      - {series: 'up{job="other",instance="good"}', values: 0+0x10}
      - {series: 'rdmad_missing_ports{instance="good"}', values: 0+0x10}
      - {series: 'rdmad_missing_ports{instance="bad"}', values: 2+0x10}
      - {series: 'rdmad_port_active{instance="good",device="mlx5_0",port="1"}', values: 1+0x10}
      - {series: 'rdmad_port_active{instance="good",device="mlx5_0",port="2"}', values: 0+0x10}
      - {series: 'rdmad_port_active{instance="bad",device="mlx5_0",port="1"}', values: 0+0x10}
      - {series: 'rdmad_sample_age_seconds{instance="good",device="mlx5_0",port="1"}', values: 0.1+0x10}
      - {series: 'rdmad_sample_age_seconds{instance="bad",device="mlx5_0",port="1"}', values: 0+60x10}
      - series: 'rdmad_device_faults{instance="bad",device="mlx5_0",code="port-unreadable",severity="warning"}'
        values: 1+0x10
      - series: 'rdmad_port_findings{instance="bad",device="mlx5_0",port="1",code="port-down",severity="critical"}'
        values: 1+0x5 stale

    alert_rule_test:
      - {eval_time: 4m, alertname: RdmadScrapeFailing}
      - eval_time: 5m
        alertname: RdmadScrapeFailing
        exp_alerts:
          - exp_labels: {job: rdmad, instance: bad, severity: warning}
            exp_annotations: {summary: rdmad or its exporter is down on bad.}

      - eval_time: 1m
        alertname: RdmaPortUnhealthy
        exp_alerts:
          - exp_labels: {instance: bad, device: mlx5_0, port: "1", code: port-down, severity: critical}
            exp_annotations:
              summary: "mlx5_0/1 on bad: port-down."
              description: "`rdmactl check mlx5_0/1` gives the likely cause."
      - {eval_time: 7m, alertname: RdmaPortUnhealthy}

      - eval_time: 5m
        alertname: RdmaExpectedPortMissing
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: bad lacks 2 of its expected RDMA ports.}

      - eval_time: 5m
        alertname: RdmaNoActivePort
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: No RDMA port is active on bad.}

      - eval_time: 5m
        alertname: RdmaDeviceUnreadable
        exp_alerts:
          - exp_labels: {instance: bad, device: mlx5_0, code: port-unreadable, severity: warning}
            exp_annotations: {summary: "mlx5_0 on bad cannot be read: port-unreadable."}

      - {eval_time: 7m, alertname: RdmaCountersStale}
      - eval_time: 8m
        alertname: RdmaCountersStale
        exp_alerts:
          - exp_labels: {instance: bad, device: mlx5_0, port: "1", severity: warning}
            exp_annotations: {summary: The counters of mlx5_0 on bad have stopped updating.}
