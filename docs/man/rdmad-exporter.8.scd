rdmad-exporter(8)

# NAME

rdmad-exporter - export RDMA devices as Prometheus metrics

# SYNOPSIS

*rdmad-exporter* [*--listen* _ADDRESS_:_PORT_ | *--once*] [*--no-node-metrics*] [*--bus* system|session]

# DESCRIPTION

*rdmad-exporter* serves what *rdmad*(8) publishes at */metrics*: node_exporter's
*node_infiniband_\** metrics, and under *rdmad_\** what those lack. It is only a
bus client. Each scrape gets fresh counters, subject to *MinimumAge=* in
*rdmad.conf*(5); scrapes that overlap share one answer.

A device that hangs or fails costs only its own series. If the daemon is missing
or takes more than 8 seconds, the scrape fails with status 503 and the reason.

The server speaks plain HTTP, without authentication. It holds 64 connections at
a time, and closes one that has been idle for 30 seconds.

# OPTIONS

*--listen* _ADDRESS_:_PORT_
	The default is 127.0.0.1:9879. Write an IPv6 address in brackets. An empty
	address means every IPv4 address, and port 0 any free port. A socket passed
	by systemd takes precedence.

*--once*
	Print the metrics to standard output and exit.

*--no-node-metrics*
	Leave out *node_infiniband_\**, for hosts where node_exporter serves them.

*--bus* system|session
	The bus that the daemon is on; the default is system.

*--help*, *--version*
	Print help or the version.

# EXIT STATUS

0 on success or after SIGTERM, 1 on failure, 2 for bad usage.

# FILES

_rdmad-exporter.socket_
	Starts the exporter on the first scrape. It is off until enabled.

_/usr/share/rdmad/rdmad.rules.yml_
	Alerting rules.

# SEE ALSO

*rdmad*(8), *rdmactl*(1), *systemd.socket*(5), and metrics.md in the manual for
the list of metrics.
