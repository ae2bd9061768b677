"""The names and conventions of the bus API."""

SERVICE = "org.rdmad.Rdma1"
ROOT_PATH = "/org/rdmad/Rdma1"
MANAGER_PATH = f"{ROOT_PATH}/Manager"

MANAGER = f"{SERVICE}.Manager"
DEVICE = f"{SERVICE}.Device"
PORT = f"{SERVICE}.Port"
COUNTERS = f"{SERVICE}.Counters"

PROPERTIES = "org.freedesktop.DBus.Properties"
OBJECT_MANAGER = "org.freedesktop.DBus.ObjectManager"

UNKNOWN_U32 = 2**32 - 1
UNKNOWN_U64 = 2**64 - 1


def codes(findings):
    return [code for code, _text, _extras in findings]
