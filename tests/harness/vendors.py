"""The counters that drivers have, by the kernel's names."""

PMA_ERRORS = """
    symbol_error link_error_recovery link_downed port_rcv_errors port_rcv_remote_physical_errors
    port_rcv_switch_relay_errors port_xmit_discards port_xmit_constraint_errors port_rcv_constraint_errors
    local_link_integrity_errors excessive_buffer_overrun_errors VL15_dropped
""".split()
PMA_BASIC = PMA_ERRORS + "port_xmit_wait port_xmit_data port_rcv_data port_xmit_packets port_rcv_packets".split()
PMA_EXTENDED = PMA_BASIC + [
    f"{cast}_{direction}_packets" for cast in ("unicast", "multicast") for direction in ("xmit", "rcv")
]

HW_COUNTERS = {
    "mlx5_core": """
        rx_write_requests rx_read_requests out_of_buffer out_of_sequence duplicate_request rnr_nak_retry_err
        packet_seq_err local_ack_timeout_err roce_slow_restart np_cnp_sent rp_cnp_handled
    """.split(),
    "efa": "tx_bytes rx_bytes tx_pkts rx_pkts rx_drops send_bytes recv_bytes rdma_read_bytes".split(),
    "bnxt_en": "tx_bytes rx_bytes tx_pkts rx_pkts active_qps watermark_qps to_retransmits".split(),
    "ice": [
        f"ip{version}{direction}{unit}"
        for version in (4, 6) for direction in ("In", "Out") for unit in ("Octets", "Pkts")
    ],
    "erdma": "tx_bytes_cnt rx_bytes_cnt tx_packets_cnt rx_packets_cnt tx_reqs_cnt".split(),
    "hfi1": "TxWords RxWords TxPkt RxPkt TxWait RcResend".split(),
    "rxe": "sent_pkts rcvd_pkts duplicate_request retry_exceeded_err link_downed".split(),
}
EFA_DEVICE_COUNTERS = "submitted_cmds completed_cmds cmds_err no_completion_cmds keep_alive_rcvd".split()
