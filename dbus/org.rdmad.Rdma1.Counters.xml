<?xml version="1.0" encoding="UTF-8"?>
<node>
  <!--
      org.rdmad.Rdma1.Counters:
      @short_description: Hardware counters

      On every port, and on devices that have counters of their own. The properties hold the latest
      background sample, and are signalled only when a value changed. For fresh values call ReadCounters on
      the Manager.
  -->
  <interface name="org.rdmad.Rdma1.Counters">
    <!--
        Standard:

        The files of counters/, raw. One that cannot be read is absent.
    -->
    <property name="Standard" type="a{st}" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Legacy:

        The files of counters_ext/, raw.
    -->
    <property name="Legacy" type="a{st}" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Driver:

        The driver's hardware counters, raw, with the optional ones that are enabled.
    -->
    <property name="Driver" type="a{st}" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        TxBytes:

        Bytes sent; unknown where the device does not count them or the counter is saturated.
    -->
    <property name="TxBytes" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        RxBytes:

        Bytes received.
    -->
    <property name="RxBytes" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        TxPackets:

        Packets sent.
    -->
    <property name="TxPackets" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        RxPackets:

        Packets received.
    -->
    <property name="RxPackets" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        TxBytesPerSecond:

        Over the measured time since the previous background sample; NaN across a reset.
    -->
    <property name="TxBytesPerSecond" type="d" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        RxBytesPerSecond:

        As TxBytesPerSecond.
    -->
    <property name="RxBytesPerSecond" type="d" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        TxPacketsPerSecond:

        As TxBytesPerSecond.
    -->
    <property name="TxPacketsPerSecond" type="d" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        RxPacketsPerSecond:

        As TxBytesPerSecond.
    -->
    <property name="RxPacketsPerSecond" type="d" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Saturated:

        The counters that are stuck at their maximum.
    -->
    <property name="Saturated" type="as" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Optional:

        Each optional counter, and whether it is enabled.
    -->
    <property name="Optional" type="a{sb}" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        LifespanUsec:

        How long the kernel caches hw_counters/ for readers of sysfs.
    -->
    <property name="LifespanUsec" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        SampleTimeUsec:

        When the sample was taken, in CLOCK_MONOTONIC. Signalled only along with another change.
    -->
    <property name="SampleTimeUsec" type="t" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Describe:
        @counters: Set ("standard", "legacy" or "driver"), name and facts.

        The facts are "kind" s ("counter", "gauge" or "error"), "unit" s ("events", "packets", "bytes",
        "words" of four bytes, "ticks" or "objects"), "bits" u where known, and "enabled" b on optional
        counters, which are listed also while disabled.
    -->
    <method name="Describe">
      <arg name="counters" type="a(ssa{sv})" direction="out"/>
    </method>

    <!--
        SetOptional:
        @changes: The optional counters to enable or disable.

        Leaves the others as they are. Needs the polkit action org.rdmad.Rdma1.configure-counters.
    -->
    <method name="SetOptional">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="changes" type="a{sb}" direction="in"/>
    </method>

    <!--
        GetQpCounters:
        @state: See below.

        "mode" s ("none", "auto" or "manual"), "criteria" as, and "sets" aa{sv}, each with "id" u, "mode" s,
        "qps" au, "counters" a{st}, and "pid" u and "qp_type" s where they apply. The port's counters
        already include the sets. Cached for a second.
    -->
    <method name="GetQpCounters">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="state" type="a{sv}" direction="out"/>
    </method>

    <!--
        SetQpCounterMode:
        @criteria: Any of "type" and "pid"; none turns the automatic mode off.

        Sets how new QPs are grouped into counter sets. Needs the polkit action
        org.rdmad.Rdma1.configure-counters.
    -->
    <method name="SetQpCounterMode">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="criteria" type="as" direction="in"/>
    </method>
  </interface>
</node>
