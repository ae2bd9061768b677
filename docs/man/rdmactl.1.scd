rdmactl(1)

# NAME

rdmactl - inspect the RDMA devices that rdmad publishes

# SYNOPSIS

*rdmactl* [*--json*] [*--bus* system|session] [_VERB_] [_OPTION_...] [_PORT_...]

# DESCRIPTION

*rdmactl* asks *rdmad*(8) over D-Bus. It never touches a device, and needs no
privilege except to change counter settings.

A _PORT_ is *mlx5_0/1* or *mlx5_0:1*; a device or a PCI address, for all of its
ports; or a netdev, for the ports that it is bound to or stacked on. Without
one, a verb covers every port. A _DURATION_ is a number of seconds, or has a
unit: *500ms*, *2s*, *10min*, *1h*.

An unknown value is *-* in text and *null* in JSON. Bytes of a name that are not
printable are written as \\xNN, and are accepted in that form.

# OPTIONS

*--json*
	Print JSON, with the properties of the bus API in snake_case. *monitor*,
	*history*, *top* and *counters --watch* print one value a line.

*--bus* system|session
	The bus that the daemon is on; the default is system.

*--help*, *--version*
	Print help, also for one verb, or the version.

# VERBS

## list [PORT...]

One line for each port. This is the default.

## show [PORT...]

Devices and ports in detail, with their faults and findings.

## gids [PORT...]

Every valid GID with its index, type and netdev, and which one is preferred.

## gid PORT

Prints only the GID index to use. Fails if no GID matches, or if _PORT_ stands
for several ports.

*--family* ipv4|ipv6, *--type* ib|roce-v1|roce-v2|iwarp, *--netdev* _NAME_, *--subnet* _CIDR_
	Choose only among these GIDs.

*--explain*
	Add the reason, what NCCL and UCX pick by default, and a warning where
	they pick worse.

## counters [PORT...] [-- COMMAND...]

Fresh counters. The set *traffic* means the same for every vendor; *standard*,
*legacy* and *driver* are the kernel's raw values.

With a _COMMAND_, runs it, prints what changed meanwhile to standard error, and
exits with its status. The counters cover the whole port, not the command alone.
A change marked *reset* or *saturated* is a lower bound. A 32-bit driver counter
that fell counts as having wrapped if that implies an increase below 2^30, and
else as reset.

*--errors*
	Only error counters.

*--output* _FILE_
	Write the report on a command to this file.

*--watch* [*--interval* _DURATION_] [*--iterations* _N_]
	Print what changed in each interval (default 1s).

*--optional*, *--enable* _NAME_,..., *--disable* _NAME_,...
	List the optional counters, after changing those named.

*--qp*, *--qp-mode* type|pid|type,pid|off
	List the per-QP counter sets, after setting how new QPs are grouped.

A change needs a _PORT_ and the polkit action org.rdmad.Rdma1.configure-counters.

## resources [PORT...]

The QPs, CQs, MRs and other objects of each device, and the process or kernel
module that holds them.

## top

Live throughput (packets where a device counts no bytes), its trend, the
utilisation of the busier direction, errors since *top* started, health and the
latest events. The keys *n*, *t*, *e* and *h* sort by name, traffic, errors and
health; *r* reverses; *u* hides unused ports; the arrow and page keys, Home and
End scroll; *q* quits. A terminal of 110 columns also shows the netdev, and the
error counter that rose most or else the worst finding.

*--sort* name|traffic|errors|health
	The order to start with.

*--interval* _DURATION_, *--iterations* _N_
	The time between samples (default 1s), and how many to take.

## monitor

Prints events in the shape of *rdma monitor*, with both index and name. It
fetches what the bus dropped from the daemon's history, and goes on after a
restart of the daemon. Notices about either go to standard error.

*--timestamps*
	Start each line with the local time.

*--after* _SEQUENCE_
	First print the history after this event; 0 for all of it.

## history [PORT...]

The events that the running daemon remembers. A _PORT_ may be a former name or
something that is gone; its events under other names are included.

*--since* _DURATION_|_TIME_
	Only events of the last _DURATION_, or since a local time of the form
	YYYY-MM-DD [HH:MM[:SS]].

## wait [PORT...]

Waits until every port named is ready: active, with a usable GID. Without a
_PORT_, any one port will do. Neither the daemon nor the ports need exist yet.

*--expected*
	Add the ports that *rdmad.conf*(5) expects.

*--count* _N_
	Wait for _N_ ready ports instead, among those named if there are any.

*--family* ipv4|ipv6
	A port also needs a GID of this family that is neither link-local nor
	another namespace's.

*--timeout* _DURATION_
	Fail after this long, naming what is missing; 0 looks once. The default is
	to wait for ever.

## check [PORT...]

Judges the host, or the ports named, and prints each finding, worst first, with
what was seen, what was expected and the likely cause. It adds these to the
daemon's findings: no active port on the host, or under a name, is critical; a
port in INIT or ARMED is at least a warning; a missed expectation is critical.

*--rate* _GBPS_, *--mtu* _BYTES_
	Every active port has at least this rate, or RDMA MTU.

*--link-layer* infiniband|ethernet, *--firmware* _VERSION_
	Every active port has exactly this.

*--count* _N_
	At least _N_ active ports meet these expectations; others need not.

# EXIT STATUS

0 on success, 1 on failure, 2 for bad usage.

*check* gives 0 for fine, 1 for a warning, 2 for critical, and 3 if it cannot
tell: bad usage or no daemon. A name that matches nothing is critical.

*counters* with a command gives the command's status, 128 + _N_ after signal
_N_, and 126 or 127 if it cannot be run.

# ENVIRONMENT

*DBUS_SYSTEM_BUS_ADDRESS*, *DBUS_SESSION_BUS_ADDRESS*
	Where the bus is.

*NO_COLOR*
	If set, *top* uses no colour.

# SEE ALSO

*rdmad*(8), *rdmad.conf*(5), *rdmad-exporter*(8), *rdma*(8), *busctl*(1)
