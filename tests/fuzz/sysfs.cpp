// Every parser of the text in sysfs attributes and of the names of counter files.

#include "base/text.hpp"
#include "check.hpp"
#include "kernel/sysfs_text.hpp"
#include "model/counter_catalog.hpp"
#include "model/link_table.hpp"

using namespace rdmad;
using namespace rdmad::kernel;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    const std::string_view text = as_text(data, size);
    require_clean(printable(text));
    require(last_component(text).find('/') == std::string_view::npos);
    field_of(text, '\n', "DRIVER");
    parse_leading_number(text);
    parse_rate(text);
    parse_link_layer(text);
    parse_gid_type(text, LinkLayer::ethernet);
    parse_pcie_speed(text);
    is_pci_address(text);
    describe_counter({CounterSet::driver, printable(text)}, "");

    const auto address = parse_hardware_address(text);
    ipoib_port_guid(address);
    Gid::parse("fe80::1").value().derives_from(address);
    if (const auto gid = Gid::parse(text))
        require(Gid::parse(gid->text()) == gid);
    if (const auto subnet = Subnet::parse(text))
        require(subnet->contains(Gid::parse(text.substr(0, text.find('/'))).value()));
    return 0;
}
