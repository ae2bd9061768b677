<?xml version="1.0" encoding="UTF-8"?>
<node>
  <!--
      org.rdmad.Rdma1.Manager:
      @short_description: The host as a whole

      At /org/rdmad/Rdma1/Manager, below the ObjectManager at /org/rdmad/Rdma1.

      On all interfaces, an unknown or inapplicable value is the unsigned maximum, -1, NaN, the empty
      string, "/", "unknown" or an absent key, as the type allows. Enumerations and dictionaries can gain
      members. In text from the kernel, control characters and bytes that are not UTF-8 are written as \xNN.

      A finding, (ssa{sv}), is a stable code, a sentence, and extras: "severity" s ("warning" or
      "critical"), "seen" s, "expected" s and "cause" s.
  -->
  <interface name="org.rdmad.Rdma1.Manager">
    <!--
        Version:

        The daemon's version.
    -->
    <property name="Version" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!--
        InstanceId:

        New at each start. Sequence numbers mean something only within one instance.
    -->
    <property name="InstanceId" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!--
        Source:

        "kernel", or "tree" when a copy of /sys is served.
    -->
    <property name="Source" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!--
        KernelEvents:

        Whether nldev notifications are in use. False until the kernel's RDMA core is loaded.
    -->
    <property name="KernelEvents" type="b" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        NetnsMode:

        "shared", "exclusive" or "unknown".
    -->
    <property name="NetnsMode" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        LastSequence:

        The sequence number of the latest event; 0 before the first.
    -->
    <property name="LastSequence" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/>
    </property>

    <!--
        ExpectedPorts:

        The ports that the settings expect, as FindPorts takes them.
    -->
    <property name="ExpectedPorts" type="as" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        MinimumCounterAgeUsec:

        The floor on the age that ReadCounters accepts.
    -->
    <property name="MinimumCounterAgeUsec" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Health:

        "ok", "warning" or "critical": the worst of HealthReasons.
    -->
    <property name="Health" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        HealthReasons:

        The findings of every port, each with the extras "device" s and "port" u; a "port-missing" finding
        for each expected port that does not exist; and those of devices whose ports cannot be read.
    -->
    <property name="HealthReasons" type="a(ssa{sv})" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        FindDevices:
        @name: A device name or a PCI address.
        @devices: The matches; none is not an error.

        Looks devices up.
    -->
    <method name="FindDevices">
      <arg name="name" type="s" direction="in"/>
      <arg name="devices" type="ao" direction="out"/>
    </method>

    <!--
        FindPorts:
        @name: mlx5_0/1, mlx5_0:1, mlx5_0, a PCI address, or the name of a netdev.
        @ports: The matches; none is not an error.

        Looks ports up. A netdev matches the ports that it is bound to or stacked on.
    -->
    <method name="FindPorts">
      <arg name="name" type="s" direction="in"/>
      <arg name="ports" type="ao" direction="out"/>
    </method>

    <!--
        GetGidTables:
        @tables: For each port: its Number, Gids and PreferredGidIndex, and its device's name as "DeviceName" s.

        Gives every GID table, in a fraction of the time that GetManagedObjects takes.
    -->
    <method name="GetGidTables">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="tables" type="a{oa{sv}}" direction="out"/>
    </method>

    <!--
        ReadCounters:
        @objects: Ports and devices (a device stands for itself and its ports); none means all.
        @max_age_usec: The oldest sample that will do; raised to MinimumCounterAgeUsec.
        @samples: For each object, the properties of its Counters interface.

        Gives fresh counters in bulk. Concurrent callers share one hardware read. Unknown values and empty
        collections are left out. Rates cover the time since the previous sample, whoever asked for it.

        A device that shows no progress for about a second, or needs more than ten, gives its last sample
        with "Stale" b set. A path that does not exist gives UnknownObject.
    -->
    <method name="ReadCounters">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="objects" type="ao" direction="in"/>
      <arg name="max_age_usec" type="t" direction="in"/>
      <arg name="samples" type="a{oa{sv}}" direction="out"/>
    </method>

    <!--
        GetHistory:
        @instance: The InstanceId that the cursor came from; empty if the cursor is 0.
        @after: Give events with a higher sequence number than this.
        @limit: Give at most this many; 0 and anything above 10000 mean 10000.
        @events: The arguments of each Event signal, oldest first.
        @truncated: Events after the cursor have already left the history.
        @more: The limit cut the answer short.

        Replays events. A cursor of another instance gives org.rdmad.Rdma1.Error.WrongInstance.
    -->
    <method name="GetHistory">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="instance" type="s" direction="in"/>
      <arg name="after" type="t" direction="in"/>
      <arg name="limit" type="u" direction="in"/>
      <arg name="events" type="a(sotta{sv})" direction="out"/>
      <arg name="truncated" type="b" direction="out"/>
      <arg name="more" type="b" direction="out"/>
    </method>

    <!--
        Refresh:

        Reads everything again, and returns when the result is published. Needs the polkit action
        org.rdmad.Rdma1.refresh.
    -->
    <method name="Refresh">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
    </method>

    <!--
        Reload:

        Loads the settings again. A mistake gives org.rdmad.Rdma1.Error.BadSettings and keeps the old ones.
        Needs the polkit action org.rdmad.Rdma1.reload.
    -->
    <method name="Reload">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
    </method>

    <!--
        Event:
        @kind: What happened.
        @path: The port, device or manager; "/" for a device that was gone before it could be read.
        @sequence: Rises by one.
        @realtime_usec: CLOCK_REALTIME.
        @details: See below.

        Follows the property changes that it describes. Where they apply, the details hold "device_index" u,
        "device" s, "pci_address" s, "port" u, "netdev_index" u and "netdev" s, also when the thing is gone,
        and "transient" b when the change was over before it could be read. Each kind adds its own:

        device-added, device-removed, netdev-attached, netdev-detached: nothing.

        device-renamed, netdev-renamed: "old" s, "new" s.

        port-state: "old" s, "new" s, and "physical_state" s unless transient.

        port-changed: "property" s (a property of Port), "old" s, "new" s.

        port-ready: "old" b, "new" b.

        gid-added, gid-removed: "gid_index" u, "gid" s, "gid_type" s, "foreign" b if set; the netdev is the
        entry's.

        preferred-gid-changed: "old" i, "new" i, "old_gid" s, "new_gid" s.

        counter-errors: "increases" a{st}. counter-reset: "counters" as.

        health: "old" s, "new" s, "reasons" as (codes), "text" s.

        resync: "reason" s ("overflow", "refresh" or "unknown-event"), "lost" b.

        unknown: "number" u, the kernel's event type.
    -->
    <signal name="Event">
      <arg name="kind" type="s"/>
      <arg name="path" type="o"/>
      <arg name="sequence" type="t"/>
      <arg name="realtime_usec" type="t"/>
      <arg name="details" type="a{sv}"/>
    </signal>
  </interface>
</node>
