<?xml version="1.0" encoding="UTF-8"?>
<node>
  <!--
      org.rdmad.Rdma1.Port:
      @short_description: One port of an RDMA device

      At /org/rdmad/Rdma1/device/INDEX/port/NUMBER.
  -->
  <interface name="org.rdmad.Rdma1.Port">
    <!--
        Device:

        The device that it belongs to.
    -->
    <property name="Device" type="o" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!--
        Number:

        From 1; a switch has only port 0.
    -->
    <property name="Number" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!--
        State:

        "nop", "down", "init", "armed", "active", "active-defer" or "unknown".
    -->
    <property name="State" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PhysicalState:

        "sleep", "polling", "disabled", "training", "link-up", "error-recovery", "phy-test", "offline",
        "test" or "unknown".
    -->
    <property name="PhysicalState" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        LinkLayer:

        "infiniband", "ethernet" or "unknown".
    -->
    <property name="LinkLayer" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        RateMbps:

        The rate that the kernel reports, also while the port is down.
    -->
    <property name="RateMbps" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        WidthLanes:

        1, 2, 4, 8 or 12.
    -->
    <property name="WidthLanes" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Speed:

        Of one lane: "sdr", "ddr", "qdr", "fdr10", "fdr", "edr", "hdr", "ndr", "xdr" or "unknown".
    -->
    <property name="Speed" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        MtuBytes:

        The active RDMA MTU, 256 to 4096.
    -->
    <property name="MtuBytes" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Lid:

        InfiniBand only.
    -->
    <property name="Lid" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        SmLid:

        The LID of the subnet manager. InfiniBand only.
    -->
    <property name="SmLid" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Lmc:

        The LID mask count. InfiniBand only.
    -->
    <property name="Lmc" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        SubnetPrefix:

        As in fe80:0000:0000:0000. InfiniBand only.
    -->
    <property name="SubnetPrefix" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PKeys:

        The valid P_Keys, in table order. InfiniBand only.
    -->
    <property name="PKeys" type="aq" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        NetdevIndex:

        The bound netdev; on InfiniBand, the IPoIB parent. Unknown while it is in another namespace.
    -->
    <property name="NetdevIndex" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        NetdevName:

        The name of that netdev.
    -->
    <property name="NetdevName" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Bond:

        Empty unless the netdev is in a bond. Else "index" u, "name" s, "members" as, "members_up" u, and
        "active_member" s if the mode has one.
    -->
    <property name="Bond" type="a{sv}" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        UpperNetdevs:

        Index, name and extras ("kind" s; "pkey" q) of each local netdev stacked on the bound one, the bond
        included.
    -->
    <property name="UpperNetdevs" type="a(usa{sv})" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Gids:

        Every valid entry: index, GID, type ("ib", "roce-v1", "roce-v2", "iwarp" or "unknown"), netdev
        index, netdev name, extras. The extra "foreign" b marks a netdev of another namespace, whose index
        is given as unknown.
    -->
    <property name="Gids" type="a(ussusa{sv})" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PreferredGidIndex:

        What SelectGid gives with no filter; -1 if there is none.
    -->
    <property name="PreferredGidIndex" type="i" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Ready:

        Active, with a usable GID: on RoCE, one that is not link-local, unless the settings allow that.
    -->
    <property name="Ready" type="b" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        LinkDowns:

        How often the port has left the active state since the daemon first saw it.
    -->
    <property name="LinkDowns" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Expected:

        Whether the settings expect this port.
    -->
    <property name="Expected" type="b" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Health:

        "ok", "warning", "critical", "unused" (never up, and not expected) or "unknown" (unreadable).
    -->
    <property name="Health" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        HealthReasons:

        The findings behind Health, worst first.
    -->
    <property name="HealthReasons" type="a(ssa{sv})" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        SelectGid:
        @filter: Any of "family" s ("ipv4", "ipv6"), "type" s, "netdev" s and "subnet" s (CIDR).
        @choice: See below.

        "index" i (-1 if nothing matches) and "reason" s. With a match, also "gid" s, "type" s, "link_local"
        b, and its "netdev_index" u and "netdev" s. "nccl_index" i and "ucx_index" i are what those
        libraries pick by default, and "warnings" a(ssa{sv}) holds a finding ("nccl-differs", "ucx-differs")
        for each that picks worse. A bad filter gives InvalidArgs.
    -->
    <method name="SelectGid">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="choice" type="a{sv}" direction="out"/>
    </method>
  </interface>
</node>
