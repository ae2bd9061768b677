rdmad.conf(5)

# NAME

rdmad.conf - settings of rdmad

# SYNOPSIS

/etc/rdmad/rdmad.conf++
/etc/rdmad/rdmad.conf.d/\*.conf

# DESCRIPTION

No file is needed. The drop-ins are read after the main file, in the order of
their names, and the last assignment holds. *rdmad --check-config* checks them
and *systemctl reload rdmad* applies them. A mistake is reported with file, line
and key; at start it is fatal, and on a reload the old settings stay.

Files are UTF-8, of at most 1 MiB, with lines of at most 197 bytes. *#* and *;*
start comments. Sections, keys and words take any letter case.

- A _BOOLEAN_ is *yes*, *true*, *on* or *1*, or *no*, *false*, *off* or *0*.
- A _TIME_ is one number with a unit: *us*, *ms*, *s*, *min*, *h* or *d*. A bare
  number is seconds.
- An _INTERVAL_ is a time of at least 10 ms, or *off*.
- A _LIST_ is separated by spaces or commas. Each assignment adds to it, up to
  4096 entries, and an empty one clears it.

# [Daemon]

*KernelEvents=*auto|require|off
	Whether to use the kernel's RDMA notifications, which came with Linux 6.12.
	Without them, uevents and rtnetlink give the same events, except that a
	netdev that is attached to an existing port may be seen only at the next
	resync. With *require*, the daemon exits if the kernel has none. Default: auto.

*PollInterval=*_INTERVAL_
	How often to read InfiniBand ports whose changes are not announced. A port
	that has never been up is read less and less often, down to every 30 s.
	Default: 1s.

*ResyncInterval=*_INTERVAL_
	How often to read everything again, for changes that nothing announces.
	Default: 1min.

*StaleAfter=*_TIME_
	How long a read may hang before its device is marked stale. Default: 5s.

*ReceiveBuffer=*_SIZE_
	For each of the three netlink sockets, such as 256K; at most 512M. Without
	*CAP_NET_ADMIN*, net.core.rmem_max caps it. Default: 8M.

*HistorySize=*_NUMBER_
	How many events to keep, up to 1000000. Default: 10000.

*LogLevel=*debug|info|warning|error
	Outside systemd, *debug* also prints each event. Default: info.

# [Devices]

An excluded device does not appear, and is never read. Entries are shell
patterns. A name is matched as it is at the moment, so a device that udev renames
is read until then; a PCI address has no such gap.

*ExcludeNames=*_LIST_
	Such as mlx5_1\*.

*ExcludeDrivers=*_LIST_
	As *rdmactl show* gives them, such as mlx5_core or rxe.

*ExcludePciAddresses=*_LIST_
	Such as 0000:82:00.\*.

# [Ports]

*Expected=*_LIST_
	The ports that this host must have, active: mlx5_0/1, a device or a PCI
	address for all of its ports, or a netdev. One that is missing or down is
	critical, and *rdmad-wait-online.service* waits for them.

*ExpectedRateGbps=*_NUMBER_, *ExpectedWidthLanes=*_NUMBER_
	An active port below this is critical. They apply to the expected ports, or to
	all if none is listed. Ethernet ports have no real width. Default: none.

*LinkLocalIsReady=*_BOOLEAN_
	Whether a RoCE port that has only link-local GIDs is ready. Default: no.

# [Counters]

*Interval=*_INTERVAL_
	How often to sample counters in the background. The properties, the counter
	events and the health rules about counters follow these samples. Default: 10s.

*UnusedInterval=*_INTERVAL_
	The same for ports that are unused. Default: 5min.

*MinimumAge=*_TIME_
	A sample this young is given to any caller, which bounds the load that clients
	can put on the firmware. Default: 100ms.

*EnableOptional=*_LIST_
	Optional counters to enable on each port that has them, when its device
	appears and on a reload. Removing one from the list does not disable it.

# [Health]

*WarningHold=*_TIME_
	How long a warning about something that is over stays. Default: 10min.

*InitTimeout=*_TIME_
	How long a port may wait for the subnet manager. Default: 30s.

*SettleTime=*_TIME_
	How long an IPoIB netdev, a bond member or a virtual function may be down
	before that counts. Default: 5s.

*FlapCount=*_NUMBER_, *FlapWindow=*_TIME_
	This many downs within this time are flapping. Defaults: 3 and 1h.

*CheckPcie=*_BOOLEAN_
	Whether a PCIe link below the adapter's best is a warning. Turn it off where
	adapters sit in slower slots on purpose. Default: yes.

*ErrorLimit=*_COUNTER_ _COUNT_/_TIME_
	Warn when this error counter rises by more than _COUNT_ in _TIME_; if _TIME_ is
	shorter than the counters' *Interval*, on average over one sample. Each
	assignment sets one counter's limit; _COUNTER_ *off* drops it, and an empty
	assignment drops all. The shipped rdmad.conf shows the defaults.

# EXAMPLE

```
[Ports]
Expected=mlx5_0/1 mlx5_1/1
ExpectedRateGbps=400

[Counters]
EnableOptional=cc_rx_ce_pkts

[Health]
ErrorLimit=out_of_buffer 1000/1min
```

# SEE ALSO

*rdmad*(8), *rdmactl*(1)
