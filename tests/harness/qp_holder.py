"""A program that holds an RC QP on port 1 of the device named. Unlike rdma-core's examples, it posts no work."""

import ctypes
import signal
import struct
import sys

IBV_QPT_RC = 2
IBV_QPS_INIT = 1
STATE_ACCESS_PKEY_AND_PORT = 1 << 0 | 1 << 3 | 1 << 4 | 1 << 5
QP_ATTR_SIZE = 144
QP_ATTR_PORT_OFFSET = 129

verbs = ctypes.CDLL("libibverbs.so.1", use_errno=True)


def create(name, *arguments):
    function = getattr(verbs, name)
    function.restype = ctypes.c_void_p
    pointer = function(*arguments)
    if not pointer:
        raise OSError(ctypes.get_errno(), name)
    return ctypes.c_void_p(pointer)


def open_device(name):
    count = ctypes.c_int()
    devices = ctypes.cast(create("ibv_get_device_list", ctypes.byref(count)), ctypes.POINTER(ctypes.c_void_p))
    for device in map(ctypes.c_void_p, devices[:count.value]):
        if ctypes.string_at(create("ibv_get_device_name", device)).decode() == name:
            return create("ibv_open_device", device)
    raise SystemExit(f"no device {name}")


def main():
    context = open_device(sys.argv[1])
    cq = create("ibv_create_cq", context, 4, None, None, 0)
    init_attributes = struct.pack("PPPP5Iii0P", 0, cq.value, cq.value, 0, 1, 1, 1, 1, 0, IBV_QPT_RC, 0)
    qp = create("ibv_create_qp", create("ibv_alloc_pd", context), ctypes.create_string_buffer(init_attributes))

    attributes = ctypes.create_string_buffer(QP_ATTR_SIZE)
    struct.pack_into("i", attributes, 0, IBV_QPS_INIT)
    attributes[QP_ATTR_PORT_OFFSET] = 1
    if error := verbs.ibv_modify_qp(qp, attributes, STATE_ACCESS_PKEY_AND_PORT):
        raise OSError(error, "ibv_modify_qp")
    print("holding", flush=True)
    signal.pause()


if __name__ == "__main__":
    main()
