#pragma once

#include "kernel/counter_reader.hpp"
#include "kernel/source.hpp"

namespace rdmad::kernel {

// What is read in the same way from the kernel and from a copy of /sys.
class SysfsReader : public DeviceReader {
public:
    std::optional<std::vector<uint16_t>> pkeys(PortNumber port, const Progress& on_progress) override;
    CounterReading counters(Scope scope, const Progress& on_progress) override;

protected:
    SysfsReader(Directory sys, std::shared_ptr<CounterCommons> commons, Nldev* nldev, DeviceIndex index);

    const Directory& sys() const { return sys_; }
    DeviceIndex index() const { return index_; }
    bool located() const { return device_.has_value(); }
    const Directory& device() const;
    void set_device(Directory device) { device_ = std::move(device); }

    virtual LinkLayer link_layer(PortNumber port);
    Description complete(Identity identity, const Placement& placement, const std::string& raw_name);
    // Drops empty slots and tells iWARP from the types that the kernel files it under.
    GidTable tidy(GidTable table, LinkLayer link_layer) const;

private:
    Directory sys_;
    std::shared_ptr<CounterCommons> commons_;
    Nldev* nldev_;
    DeviceIndex index_;
    std::optional<Directory> device_;
    Identity identity_;
    std::map<Scope, CounterReader> counters_;
};

} // namespace rdmad::kernel
