#include "exporter/exposition.hpp"

#include <array>

#include <fmt/format.h>

namespace rdmad::client {

Labels::Labels(std::initializer_list<std::pair<std::string_view, std::string_view>> labels)
{
    for (const auto& [name, value] : labels)
        add(name, value);
}

void Labels::add(std::string_view name, std::string_view value)
{
    if (!text_.empty())
        text_ += ',';
    text_.append(name).append("=\"");
    // The format also escapes line feeds, but the daemon sends none.
    for (const char c : value) {
        if (c == '\\' || c == '"')
            text_ += '\\';
        text_ += c;
    }
    text_ += '"';
}

Labels Labels::with(const Labels& more) const
{
    Labels both;
    both.text_ = text_ + ',' + more.text_;
    return both;
}

Family::Family(std::string name, MetricType type, std::string_view help) : name_(std::move(name))
{
    constexpr std::array type_names{"counter", "gauge", "untyped"};
    header_ = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                          type_names.at(static_cast<size_t>(type)));
}

void Family::add(const Labels& labels, uint64_t value)
{
    const fmt::format_int digits{value};
    add_line(labels, {digits.data(), digits.size()});
}

void Family::add(const Labels& labels, double value)
{
    add_line(labels, fmt::to_string(value));
}

void Family::add_line(const Labels& labels, std::string_view value)
{
    samples_ += name_;
    if (!labels.text().empty()) {
        samples_ += '{';
        samples_ += labels.text();
        samples_ += '}';
    }
    samples_ += ' ';
    samples_ += value;
    samples_ += '\n';
}

Family& Exposition::declare(std::string name, MetricType type, std::string_view help)
{
    return families_.emplace_back(std::move(name), type, help);
}

Family& Exposition::gauge(std::string name, std::string_view help)
{
    return declare(std::move(name), MetricType::gauge, help);
}

Family& Exposition::counter(std::string name, std::string_view help)
{
    return declare(std::move(name), MetricType::counter, help);
}

void Exposition::clear()
{
    for (Family& family : families_)
        family.samples_.clear();
}

void Exposition::append_to(std::string& text) const
{
    for (const Family& family : families_)
        if (!family.samples_.empty())
            text.append(family.header_).append(family.samples_);
}

} // namespace rdmad::client
