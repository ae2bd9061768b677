"""Stands in for polkitd on a private bus, so that the bus tests need not run as root."""

from gi.repository import Gio, GLib

_NAME = "org.freedesktop.PolicyKit1"
_XML = f"""
<node>
  <interface name="{_NAME}.Authority">
    <method name="CheckAuthorization">
      <arg type="(sa{{sv}})"/><arg type="s"/><arg type="a{{ss}}"/><arg type="u"/><arg type="s"/>
      <arg type="(bba{{ss}})" direction="out"/>
    </method>
  </interface>
</node>
"""


def allow_everything(connection):
    def answer(*call):
        call[-1].return_value(GLib.Variant("((bba{ss}))", ((True, False, {}),)))

    (interface,) = Gio.DBusNodeInfo.new_for_xml(_XML).interfaces
    connection.register_object("/org/freedesktop/PolicyKit1/Authority", interface, answer, None, None)
    connection.call_sync(
        "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "RequestName", GLib.Variant("(su)", (_NAME, 0)),
        None, Gio.DBusCallFlags.NONE, -1, None,
    )
