rdmad(8)

# NAME

rdmad - publish the RDMA devices of this host on D-Bus

# SYNOPSIS

*rdmad* [*--bus* system|session] [*--config* _FILE_] [*--sysfs-root* _DIR_]

*rdmad* *--check-config* [*--config* _FILE_]

# DESCRIPTION

*rdmad* keeps a model of the host's RDMA devices, ports, netdev bindings, GID
tables and counters, follows the kernel's notifications, and publishes the model
as *org.rdmad.Rdma1*. It normally runs as *rdmad.service*. Use *rdmactl*(1) or
*busctl*(1) to look at it.

It loads no kernel module. On a host without RDMA its model is empty until the
modules are loaded.

# OPTIONS

*--bus* system|session
	The bus to serve. The default is the system bus, or the one that
	*DBUS_SYSTEM_BUS_ADDRESS* names.

*--config* _FILE_
	Read _FILE_ and _FILE_.d/\*.conf instead of /etc/rdmad/rdmad.conf. See
	*rdmad.conf*(5).

*--check-config*
	Read the settings and exit. Prints nothing if they are valid.

*--sysfs-root* _DIR_
	Serve a copy of some host's /sys instead of the running kernel. Edits to the
	copy become events: it is read again every *PollInterval*, unless inotify
	shows that nothing in it has changed. Devices get indexes of the daemon's
	own, links never lead out of _DIR_, and changes, resources and MTUs are not
	available. Needs Linux 5.6.

*--version*, *--help*
	Print the version, or a summary of the options.

# SIGNALS

*SIGHUP*
	Load the settings again. If they hold a mistake, the old ones stay.

*SIGTERM*, *SIGINT*
	Exit.

# JOURNAL

As a service, *rdmad* writes each event to the journal, up to 2000 in ten
seconds. Each has a *MESSAGE_ID* that the catalog explains, *RDMA_EVENT* (the
kind), *RDMA_SEQUENCE*, and one field for each detail of the event:
*RDMA_DEVICE*, *RDMA_DEVICE_INDEX*, *RDMA_PCI_ADDRESS*, *RDMA_PORT*,
*RDMA_NETDEV*, *RDMA_OLD*, *RDMA_NEW* and so on. A rename carries both names in
*RDMA_DEVICE*.

```
journalctl RDMA_DEVICE=mlx5_0
```

# EXIT STATUS

0 after a signal or a passed check, 2 for a mistake on the command line, and 1
for any other failure, such as bad settings or the loss of the bus.

# SEE ALSO

*rdmad.conf*(5), *rdmactl*(1), *rdmad-exporter*(8), *rdma*(8)
