"""Between GVariant and plain values."""

from gi.repository import GLib

_SCALARS = {
    "b": GLib.Variant.get_boolean,
    "q": GLib.Variant.get_uint16,
    "i": GLib.Variant.get_int32,
    "u": GLib.Variant.get_uint32,
    "x": GLib.Variant.get_int64,
    "t": GLib.Variant.get_uint64,
    "s": GLib.Variant.get_string,
    "o": GLib.Variant.get_string,
}


def unpack(variant):
    """As Variant.unpack(), but several times faster, and NaN is None so that values compare equal."""
    signature = variant.get_type_string()
    if signature in _SCALARS:
        return _SCALARS[signature](variant)
    if signature == "d":
        value = variant.get_double()
        return value if value == value else None
    if signature == "v":
        return unpack(variant.get_variant())
    children = [unpack(variant.get_child_value(i)) for i in range(variant.n_children())]
    if signature.startswith("a{"):
        return dict(children)
    return children if signature.startswith("a") else tuple(children)


def string_options(**options):
    """An a{sv} of strings."""
    return {key: GLib.Variant("s", value) for key, value in options.items()}
