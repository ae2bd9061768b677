<?xml version="1.0" encoding="UTF-8"?>
<node>
  <!--
      org.rdmad.Rdma1.Device:
      @short_description: One RDMA device

      At /org/rdmad/Rdma1/device/INDEX. A rename keeps the object.
  -->
  <interface name="org.rdmad.Rdma1.Device">
    <!--
        Index:

        The kernel's index.
    -->
    <property name="Index" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!--
        Name:

        The current name.
    -->
    <property name="Name" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        NodeGuid:

        As sysfs writes it.
    -->
    <property name="NodeGuid" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        SystemImageGuid:

        As sysfs writes it.
    -->
    <property name="SystemImageGuid" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        NodeType:

        "ca", "switch", "router", "rnic", "usnic", "usnic-udp", "unspecified" or "unknown".
    -->
    <property name="NodeType" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Protocol:

        Of the first port: "ib", "opa", "roce", "iwarp", "usnic" or "unknown".
    -->
    <property name="Protocol" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        FirmwareVersion:

        The running firmware.
    -->
    <property name="FirmwareVersion" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Description:

        The node description.
    -->
    <property name="Description" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Driver:

        The driver of the parent device ("mlx5_core"), or the RDMA driver where there is none ("rxe").
    -->
    <property name="Driver" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        BoardId:

        The vendor's board identifier.
    -->
    <property name="BoardId" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        HcaType:

        The vendor's adapter type.
    -->
    <property name="HcaType" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PciAddress:

        As in 0000:82:00.0. Devices can share one.
    -->
    <property name="PciAddress" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        NumaNode:

        The NUMA node of the PCI function.
    -->
    <property name="NumaNode" type="i" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PcieSpeedMts:

        The current PCIe speed of one lane, in MT/s.
    -->
    <property name="PcieSpeedMts" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PcieMaxSpeedMts:

        The highest PCIe speed of the function, in MT/s.
    -->
    <property name="PcieMaxSpeedMts" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PcieWidthLanes:

        The current PCIe width.
    -->
    <property name="PcieWidthLanes" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PcieMaxWidthLanes:

        The widest PCIe link of the function.
    -->
    <property name="PcieMaxWidthLanes" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        PhysicalFunction:

        For an SR-IOV virtual function, the device of its physical function.
    -->
    <property name="PhysicalFunction" type="o" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        VirtualFunctionNumber:

        For an SR-IOV virtual function, its number.
    -->
    <property name="VirtualFunctionNumber" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        SubDeviceType:

        "smi" for an SMI sub-device; empty for an ordinary device.
    -->
    <property name="SubDeviceType" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Parent:

        For a sub-device, the device that it belongs to.
    -->
    <property name="Parent" type="o" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Capabilities:

        The device capability flags by name, such as "xrc"; "bit-N" where a flag has no name here.
    -->
    <property name="Capabilities" type="as" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        DeviceNodes:

        The paths of its character devices.
    -->
    <property name="DeviceNodes" type="as" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Ports:

        Its ports, in order.
    -->
    <property name="Ports" type="ao" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Stale:

        A read is stuck in the device, so its values are the last that were seen.
    -->
    <property name="Stale" type="b" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        Faults:

        What cannot be read, as findings: "stale" (with the extra "since_usec" t, CLOCK_MONOTONIC),
        "device-unreadable", "port-unreadable" and "counters-unreadable".
    -->
    <property name="Faults" type="a(ssa{sv})" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="true"/>
    </property>

    <!--
        GetResources:
        @resources: See below.

        "counts" a{st} by kind ("pd", "cq", "qp", "cm_id", "mr", "ctx", "srq"); "holders" aa{sv}, each with
        "pid" u or "kernel" s (a module) and its own "counts" a{st}; "truncated" b when there were too many
        objects to attribute; "sample_time_usec" t (CLOCK_MONOTONIC). Cached for a second.
    -->
    <method name="GetResources">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="resources" type="a{sv}" direction="out"/>
    </method>
  </interface>
</node>
