#pragma once

#include "bus/exported.hpp"

#include "Counters_adaptor.h"

namespace rdmad::bus {

// As ReadCounters gives it: the properties of Counters that are known.
void write_sample(sdbus::Message& message, const CounterSample& sample, bool stale);

class CountersObject final : public Exported<org::rdmad::Rdma1::Counters_adaptor> {
public:
    CountersObject(Backend& backend, Address address, const CounterSamples& samples);
    ~CountersObject() { unregisterAdaptor(); }

    void changed_from(const CounterSample& before);

private:
    const CounterSample& sample() const { return samples_.background; }
    uint64_t total(Traffic kind) const { return or_unknown(sample().traffic.at(raw(kind)).total); }
    double rate(Traffic kind) const;

    Counts Standard() override { return sample().counts(CounterSet::standard); }
    Counts Legacy() override { return sample().counts(CounterSet::legacy); }
    Counts Driver() override { return sample().counts(CounterSet::driver); }
    uint64_t TxBytes() override { return total(Traffic::tx_bytes); }
    uint64_t RxBytes() override { return total(Traffic::rx_bytes); }
    uint64_t TxPackets() override { return total(Traffic::tx_packets); }
    uint64_t RxPackets() override { return total(Traffic::rx_packets); }
    double TxBytesPerSecond() override { return rate(Traffic::tx_bytes); }
    double RxBytesPerSecond() override { return rate(Traffic::rx_bytes); }
    double TxPacketsPerSecond() override { return rate(Traffic::tx_packets); }
    double RxPacketsPerSecond() override { return rate(Traffic::rx_packets); }
    std::vector<std::string> Saturated() override { return sample().saturated; }
    std::map<std::string, bool> Optional() override { return sample().optional; }
    uint64_t LifespanUsec() override;
    uint64_t SampleTimeUsec() override { return sample().taken() ? to_usec(sample().time) : UINT64_MAX; }

    Findings Describe() override;
    void SetOptional(sdbus::Result<>&& result, std::map<std::string, bool> changes) override;
    void GetQpCounters(sdbus::Result<Dictionary>&& result) override;
    void SetQpCounterMode(sdbus::Result<>&& result, std::vector<std::string> criteria) override;

    Address address_;
    const CounterSamples& samples_;
};

} // namespace rdmad::bus
