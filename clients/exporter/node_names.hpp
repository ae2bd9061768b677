#pragma once

// The counters that node_exporter's infiniband collector exports, by the kernel's name and by its own.

#include <array>
#include <string_view>

namespace rdmad::client {

// Whether to export node_infiniband_* beside rdmad_*.
enum class NodeMetrics : bool { off, on };

struct NodeCounter {
    std::string_view file;
    // Follows "node_infiniband_".
    std::string_view metric;
    // The kernel counts words of four bytes.
    bool in_words = false;
};

inline constexpr auto node_standard_counters = std::to_array<NodeCounter>({
    {"excessive_buffer_overrun_errors", "excessive_buffer_overrun_errors_total"},
    {"link_downed", "link_downed_total"},
    {"link_error_recovery", "link_error_recovery_total"},
    {"local_link_integrity_errors", "local_link_integrity_errors_total"},
    {"multicast_rcv_packets", "multicast_packets_received_total"},
    {"multicast_xmit_packets", "multicast_packets_transmitted_total"},
    {"port_rcv_constraint_errors", "port_constraint_errors_received_total"},
    {"port_xmit_constraint_errors", "port_constraint_errors_transmitted_total"},
    {"port_rcv_data", "port_data_received_bytes_total", true},
    {"port_xmit_data", "port_data_transmitted_bytes_total", true},
    {"port_rcv_discards", "port_discards_received_total"},
    {"port_xmit_discards", "port_discards_transmitted_total"},
    {"port_rcv_errors", "port_errors_received_total"},
    {"port_rcv_packets", "port_packets_received_total"},
    {"port_xmit_packets", "port_packets_transmitted_total"},
    {"port_rcv_remote_physical_errors", "port_receive_remote_physical_errors_total"},
    {"port_rcv_switch_relay_errors", "port_receive_switch_relay_errors_total"},
    {"port_xmit_wait", "port_transmit_wait_total"},
    {"symbol_error", "symbol_error_total"},
    {"unicast_rcv_packets", "unicast_packets_received_total"},
    {"unicast_xmit_packets", "unicast_packets_transmitted_total"},
    {"VL15_dropped", "vl15_dropped_total"},
});

inline constexpr auto node_legacy_counters = std::to_array<NodeCounter>({
    {"port_rcv_data_64", "legacy_data_received_bytes_total", true},
    {"port_xmit_data_64", "legacy_data_transmitted_bytes_total", true},
    {"port_multicast_rcv_packets", "legacy_multicast_packets_received_total"},
    {"port_multicast_xmit_packets", "legacy_multicast_packets_transmitted_total"},
    {"port_rcv_packets_64", "legacy_packets_received_total"},
    {"port_xmit_packets_64", "legacy_packets_transmitted_total"},
    {"port_unicast_rcv_packets", "legacy_unicast_packets_received_total"},
    {"port_unicast_xmit_packets", "legacy_unicast_packets_transmitted_total"},
});

inline constexpr auto node_driver_counters = std::to_array<NodeCounter>({
    {"duplicate_request", "duplicate_requests_packets_total"},
    {"implied_nak_seq_err", "implied_nak_seq_errors_total"},
    {"local_ack_timeout_err", "local_ack_timeout_errors_total"},
    {"np_cnp_sent", "np_cnp_packets_sent_total"},
    {"np_ecn_marked_roce_packets", "np_ecn_marked_roce_packets_received_total"},
    {"out_of_buffer", "out_of_buffer_drops_total"},
    {"out_of_sequence", "out_of_sequence_packets_received_total"},
    {"packet_seq_err", "packet_sequence_errors_total"},
    {"req_cqe_error", "req_cqes_errors_total"},
    {"req_cqe_flush_error", "req_cqes_flush_errors_total"},
    {"req_remote_access_errors", "req_remote_access_errors_total"},
    {"req_remote_invalid_request", "req_remote_invalid_request_errors_total"},
    {"resp_cqe_error", "resp_cqes_errors_total"},
    {"resp_cqe_flush_error", "resp_cqes_flush_errors_total"},
    {"resp_local_length_error", "resp_local_length_errors_total"},
    {"resp_remote_access_errors", "resp_remote_access_errors_total"},
    {"rnr_nak_retry_err", "rnr_nak_retry_packets_received_total"},
    {"roce_adp_retrans_to", "roce_adp_retransmits_timeout_total"},
    {"roce_adp_retrans", "roce_adp_retransmits_total"},
    {"roce_slow_restart_cnps", "roce_slow_restart_cnps_total"},
    {"roce_slow_restart_trans", "roce_slow_restart_total"},
    {"roce_slow_restart", "roce_slow_restart_used_total"},
    {"rp_cnp_ignored", "rp_cnp_ignored_packets_received_total"},
    {"rp_cnp_handled", "rp_cnp_packets_handled_total"},
    {"rx_atomic_requests", "rx_atomic_requests_total"},
    {"rx_dct_connect", "rx_dct_connect_requests_total"},
    {"rx_icrc_encapsulated", "rx_icrc_encapsulated_errors_total"},
    {"rx_read_requests", "rx_read_requests_total"},
    {"rx_write_requests", "rx_write_requests_total"},
});

} // namespace rdmad::client
