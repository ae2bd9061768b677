#pragma once

// Prometheus's text format.

#include <deque>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace rdmad::client {

enum class MetricType : uint8_t { counter, gauge, untyped };

// The text between the braces of a sample.
class Labels {
public:
    Labels() = default;
    Labels(std::initializer_list<std::pair<std::string_view, std::string_view>> labels);

    void add(std::string_view name, std::string_view value);
    Labels with(const Labels& more) const;
    const std::string& text() const { return text_; }

private:
    std::string text_;
};

// The samples of one metric, which the format wants side by side.
class Family {
public:
    Family(std::string name, MetricType type, std::string_view help);

    void add(const Labels& labels, uint64_t value);
    void add(const Labels& labels, double value);
    void add(const Labels& labels, uint32_t value) { add(labels, uint64_t{value}); }
    void add(const Labels& labels, bool value) { add(labels, uint64_t{value}); }

    template <typename T>
    void add(const Labels& labels, const std::optional<T>& value)
    {
        if (value)
            add(labels, *value);
    }

private:
    friend class Exposition;

    void add_line(const Labels& labels, std::string_view value);

    std::string name_, header_, samples_;
};

// Families keep their buffers from one use to the next.
class Exposition {
public:
    Family& declare(std::string name, MetricType type, std::string_view help);
    Family& gauge(std::string name, std::string_view help);
    Family& counter(std::string name, std::string_view help);

    void clear();
    // Leaves out families that have no samples.
    void append_to(std::string& text) const;

private:
    std::deque<Family> families_;
};

} // namespace rdmad::client
