// A settings file is either taken or refused with one clean line that says where.

#include "check.hpp"
#include "config/settings_file.hpp"

using namespace rdmad;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    Settings settings;
    try {
        parse_settings(settings, as_text(data, size), "file");
        for (const std::string& name : settings.expected_ports)
            require_clean(name);
        require(settings.minimum_counter_age > 0us && settings.poll_interval >= 0us);
    } catch (const SettingsError& error) {
        require_clean(error.what());
        require(std::string_view{error.what()}.starts_with("file:"));
    }
    return 0;
}
