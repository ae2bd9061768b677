#include "config/settings_file.hpp"

#include "base/handle.hpp"
#include "base/text.hpp"

#include <cstring>
#include <set>

#include <fmt/core.h>
#include <ini.h>

namespace rdmad {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_file_size = 1 << 20;

// Feeds inih line by line, which gives the line numbers that its handler lacks.
class Parser {
public:
    Parser(Settings& settings, std::string_view text) : settings_(settings), rest_(text) {}

    // Gives "LINE: PROBLEM" for the first mistake.
    std::string run()
    {
        const int bad_line =
            ini_parse_stream([](char* buffer, int size,
                                void* self) { return static_cast<Parser*>(self)->next_line(buffer, size); },
                             this,
                             [](void* self, const char* section, const char* key, const char* value) {
                                 static_cast<Parser*>(self)->assign(section, key, value);
                                 return 1;
                             },
                             this);
        if (bad_line != 0)
            return fmt::format("{}: expected [Section] or Key=value", bad_line);
        return problem_.empty() ? "" : fmt::format("{}: {}", line_, problem_);
    }

private:
    char* next_line(char* buffer, int size)
    {
        if (rest_.empty() || !problem_.empty())
            return nullptr;
        ++line_;
        const size_t end = std::min(rest_.find('\n'), rest_.size());
        // Trimmed, since inih would join an indented line to the one before.
        std::string_view line = trim(rest_.substr(0, end));
        rest_.remove_prefix(std::min(end + 1, rest_.size()));

        const bool comment = line.starts_with('#') || line.starts_with(';');
        if (line.find('\0') != std::string_view::npos)
            problem_ = "this is not UTF-8 text";
        else if (line.find('\r') != std::string_view::npos)
            problem_ = "lines must end in LF or CRLF";
        line = comment ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
        if (line.size() + 3 > static_cast<size_t>(size))
            problem_ = fmt::format("longer than {} bytes; repeat the key to continue a list", size - 3);
        if (!problem_.empty())
            return nullptr;
        *std::ranges::copy(line, buffer).out = '\0';
        return buffer;
    }

    void assign(std::string_view section, std::string_view key, std::string_view value)
    {
        if (value.size() >= 2 && value.front() == '"' && value.find('"', 1) == value.size() - 1)
            value = value.substr(1, value.size() - 2);
        try {
            apply_setting(settings_, trim(section), key, value);
        } catch (const std::exception& error) {
            problem_ = fmt::format("{}: {}", printable(key), error.what());
        }
    }

    Settings& settings_;
    std::string_view rest_;
    int line_ = 0;
    std::string problem_;
};

[[noreturn]] void fail(const fs::path& path, std::string_view problem)
{
    throw SettingsError{fmt::format("{}: {}", printable(path.native()), problem)};
}

void load_file(Settings& settings, const fs::path& path, bool must_exist)
{
    const Handle<FILE, fclose> file{fopen(path.c_str(), "re")};
    if (!file && errno == ENOENT && !must_exist)
        return;
    std::string text;
    std::array<char, 4096> block{};
    while (file && feof(file.get()) == 0 && ferror(file.get()) == 0 && text.size() <= max_file_size)
        text.append(block.data(), fread(block.data(), 1, block.size(), file.get()));
    if (!file || ferror(file.get()) != 0)
        fail(path, std::generic_category().message(errno));
    if (text.size() > max_file_size)
        fail(path, "larger than 1 MiB");
    parse_settings(settings, text, printable(path.native()));
}

} // namespace

void parse_settings(Settings& settings, std::string_view text, const std::string& file_name)
{
    if (const std::string problem = Parser{settings, text}.run(); !problem.empty())
        throw SettingsError{fmt::format("{}:{}", file_name, problem)};
}

Settings load_settings(const fs::path& file, bool must_exist)
{
    Settings settings;
    load_file(settings, file, must_exist);

    const fs::path directory = file.native() + ".d";
    std::error_code error;
    std::set<fs::path> drop_ins;
    for (const auto& entry : fs::directory_iterator{directory, error})
        if (entry.path().extension() == ".conf" && !entry.path().filename().native().starts_with('.'))
            drop_ins.insert(entry.path());
    if (error && error != std::errc::no_such_file_or_directory)
        fail(directory, error.message());
    for (const fs::path& drop_in : drop_ins)
        load_file(settings, drop_in, true);
    return settings;
}

} // namespace rdmad
