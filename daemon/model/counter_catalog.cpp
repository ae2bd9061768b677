#include "model/counter_catalog.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <span>

#include <fnmatch.h>

namespace rdmad {
namespace {

using enum CounterKind;
using enum CounterUnit;
using enum Traffic;

// The first row with a matching pattern holds.
struct Row {
    std::string_view patterns;
    CounterKind kind;
    CounterUnit unit;
    uint8_t bits = 0;
    std::optional<Traffic> traffic;
};

// clang-format off
constexpr auto standard_rows = std::to_array<Row>({
    {"port_xmit_data", counter, words, 0, tx_bytes},
    {"port_rcv_data", counter, words, 0, rx_bytes},
    {"port_xmit_packets", counter, packets, 0, tx_packets},
    {"port_rcv_packets", counter, packets, 0, rx_packets},
    {"unicast_*_packets multicast_*_packets", counter, packets, 64},
    {"port_xmit_wait", counter, ticks, 32},
    {"local_link_integrity_errors excessive_buffer_overrun_errors", error, events, 4},
    {"link_error_recovery link_downed", error, events, 8},
    {"port_*_constraint_errors", error, packets, 8},
    {"symbol_error", error, events, 16},
    {"port_rcv_errors port_rcv_remote_physical_errors port_rcv_switch_relay_errors port_xmit_discards "
     "VL15_dropped", error, packets, 16},
    {"port_rcv_discards", error, packets},
});

constexpr auto legacy_rows = std::to_array<Row>({
    {"port_xmit_data_64", counter, words, 64, tx_bytes},
    {"port_rcv_data_64", counter, words, 64, rx_bytes},
    {"port_xmit_packets_64", counter, packets, 64, tx_packets},
    {"port_rcv_packets_64", counter, packets, 64, rx_packets},
    {"*_packets", counter, packets, 64},
});

constexpr auto driver_rows = std::to_array<Row>({
    // efa and bnxt_re, erdma, irdma, rxe, hfi1
    {"tx_bytes tx_bytes_cnt ip[46]OutOctets sent_bytes", counter, bytes, 64, tx_bytes},
    {"rx_bytes rx_bytes_cnt ip[46]InOctets rcvd_bytes", counter, bytes, 64, rx_bytes},
    {"TxWords", counter, words, 64, tx_bytes},
    {"RxWords", counter, words, 64, rx_bytes},
    {"tx_pkts tx_packets_cnt ip[46]OutPkts sent_pkts TxPkt", counter, packets, 64, tx_packets},
    {"rx_pkts rx_packets_cnt ip[46]InPkts rcvd_pkts RxPkt", counter, packets, 64, rx_packets},
    // mlx5
    {"rx_write_requests rx_read_requests rx_atomic_requests rx_dct_connect roce_slow_restart_cnps "
     "roce_slow_restart_trans", counter, events, 32},
    {"out_of_buffer out_of_sequence duplicate_request rnr_nak_retry_err packet_seq_err implied_nak_seq_err "
     "local_ack_timeout_err resp_local_length_error re[sq]*_cqe_error re[sq]*_cqe_flush_error "
     "req_remote_invalid_request re[sq]*_remote_access_errors req_*_retries_exceeded roce_adp_retrans "
     "roce_adp_retrans_to roce_slow_restart", error, events, 32},
    {"rp_cnp_* np_cnp_sent np_ecn_marked_roce_packets cc_[rt]x_*_pkts", counter, packets, 64},
    {"rx_icrc_encapsulated", error, packets, 64},
    // mlx4
    {"[rs]q_num_* num_cqovf", error, events, 32},
    // bnxt_re, hfi1
    {"active_* watermark_* DRIVER_CtxtsOpen", gauge, objects},
    {"db_fifo_register", gauge, events},
    {"TxWait*", counter, ticks},
    {"[TR]xWords*", counter, words},
    // rxe
    {"link_downed out_of_seq_request", error, events, 64},
    {"ack_deferred", counter, events, 64},
    // By what the words in a name mean for every driver.
    {"*[Ee]rr* *[Dd]iscard* *[Dd]rop* *[Rr]etrans* *_exceed* *naks_rcvd *RnrNak* *RcResend* *out_of_buffer "
     "dup_req res_* no_completion_cmds", error, events},
    {"*bytes* *Octets", counter, bytes},
    {"*pkts *packets* *Pkt* *Segs", counter, packets},
});
// clang-format on

std::span<const Row> rows_of(CounterSet set)
{
    switch (set) {
    case CounterSet::standard: return standard_rows;
    case CounterSet::legacy: return legacy_rows;
    default: return driver_rows;
    }
}

bool matches(const Row& row, const std::string& name)
{
    return std::ranges::any_of(split(row.patterns, " "), [&](std::string_view pattern) {
        if (pattern.find_first_of("*[") == std::string_view::npos)
            return pattern == name;
        return fnmatch(std::string{pattern}.c_str(), name.c_str(), 0) == 0;
    });
}

} // namespace

const char* name_of(CounterSet value)
{
    return std::array{"standard", "legacy", "driver"}.at(raw(value));
}

const char* name_of(CounterKind value)
{
    return std::array{"counter", "gauge", "error"}.at(raw(value));
}

const char* name_of(CounterUnit value)
{
    return std::array{"events", "packets", "bytes", "words", "ticks", "objects"}.at(raw(value));
}

CounterInfo describe_counter(CounterName name, std::string_view driver)
{
    // mlx5 prefixes the counters of representors, and hfi1 marks its narrow ones.
    constexpr std::string_view representor = "vport_";
    constexpr std::string_view narrow = ",32";
    std::string stem = name.name.substr(name.name.starts_with(representor) ? representor.size() : 0);
    const bool marked_narrow = stem.ends_with(narrow);
    stem.resize(stem.size() - (marked_narrow ? narrow.size() : 0));

    CounterInfo info{std::move(name)};
    const auto rows = rows_of(info.set);
    if (const auto row = std::ranges::find_if(rows, [&](const Row& each) { return matches(each, stem); });
        row != rows.end()) {
        info.kind = row->kind;
        info.unit = row->unit;
        info.traffic = row->traffic;
        info.bits = row->bits;
    }
    if (marked_narrow)
        info.bits = 32;
    else if (driver == "rxe") // It shares a name with mlx5, but not the width.
        info.bits = 64;
    return info;
}

CounterLayout::CounterLayout(const std::vector<CounterName>& names, std::string_view driver)
{
    // Only devices with the extended PMA attribute have the unicast files.
    const bool extended =
        std::ranges::count(names, CounterName{CounterSet::standard, "unicast_xmit_packets"}) > 0;
    counters.reserve(names.size());
    for (const CounterName& name : names) {
        CounterInfo& info = counters.emplace_back(describe_counter(name, driver));
        if (extended && info.set == CounterSet::standard && info.traffic)
            info.bits = 64;
    }

    // counters_ext/ exists to widen counters/, so it goes first unless that is wide itself.
    const auto order = extended ? std::array{CounterSet::standard, CounterSet::legacy, CounterSet::driver}
                                : std::array{CounterSet::legacy, CounterSet::standard, CounterSet::driver};
    for (size_t kind = 0; kind < traffic.size(); ++kind)
        for (const CounterSet set : order) {
            for (size_t i = 0; i < counters.size(); ++i)
                if (counters[i].set == set && counters[i].traffic == static_cast<Traffic>(kind))
                    traffic.at(kind).push_back(i);
            if (!traffic.at(kind).empty())
                break;
        }
}

} // namespace rdmad
