#include "rdmactl/top_screen.hpp"

#include "rdmactl/event_text.hpp"
#include "rdmactl/wording.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

using Style = Terminal::Style;

constexpr int max_name_width = 24;
constexpr int wide_terminal = 110;
// The summary, the headings and the keys.
constexpr int fixed_lines = 3;

Style style_of(std::string_view health)
{
    if (health == "ok")
        return Style::good;
    if (health == "unused")
        return Style::faint;
    return health == "critical" ? Style::critical : Style::warning;
}

std::string throughput_text(std::optional<double> bytes, std::optional<double> packets)
{
    if (bytes)
        return short_number(*bytes * 8) + "b/s";
    return packets ? short_number(packets) + "p/s" : "-";
}

// Scaled to the peak that is in view, with the newest value on the right.
std::string sparkline(const std::deque<std::optional<double>>& trend, int width, bool unicode)
{
    constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    constexpr std::array letters{"_", ".", ",", "-", "=", "+", "*", "#"};
    const auto& levels = unicode ? blocks : letters;

    const int shown = std::min(width, static_cast<int>(trend.size()));
    const auto first = trend.end() - shown;
    const double peak = shown > 0 ? std::max_element(first, trend.end())->value_or(0) : 0;
    std::string line(static_cast<size_t>(width - shown), ' ');
    std::for_each(first, trend.end(), [&](std::optional<double> value) {
        const double share = value && peak > 0 ? *value / peak : 0;
        line += value ? levels.at(static_cast<size_t>(std::ceil(share * (levels.size() - 1)))) : " ";
    });
    return line;
}

// What deserves a look: the error counter that rose most, or else the worst finding.
std::string remark(const TopRow& row)
{
    const CounterValues& errors = row.activity->errors;
    if (const auto worst = std::ranges::max_element(errors, {}, &CounterValues::value_type::second);
        worst != errors.end())
        return worst->first;
    const std::vector<Finding>& reasons = row.view.port->health_reasons;
    return reasons.empty() ? "" : reasons.front().code;
}

// Writes cells from left to right.
class Line {
public:
    Line(Terminal& terminal, int line) : terminal_(terminal), line_(line) {}

    void left(std::string_view text, int width, Style style)
    {
        terminal_.write(line_, column_, fmt::format("{:<{}.{}}", text, width, width), style);
        column_ += width + 1;
    }
    void right(std::string_view text, int width, Style style)
    {
        left(fmt::format("{:>{}}", text, width), width, style);
    }

private:
    Terminal& terminal_;
    int line_;
    int column_ = 0;
};

struct Cells {
    std::string name, netdev, state, health, tx, rx, utilisation, errors, trend, remark;
};

struct Layout {
    int name_width;
    int trend_width;
    bool wide;

    void write(Line line, const Cells& cells, Style plain, Style health, Style errors) const
    {
        line.left(cells.name, name_width, plain);
        if (wide)
            line.left(cells.netdev, 12, plain);
        line.left(cells.state, 6, plain);
        line.left(cells.health, 8, health);
        line.right(cells.tx, 8, plain);
        line.right(cells.rx, 8, plain);
        line.right(cells.utilisation, 5, plain);
        line.right(cells.errors, 6, errors);
        line.left(cells.trend, trend_width, plain);
        if (wide)
            line.left(cells.remark, 32, errors);
    }
};

Layout layout_for(const std::vector<TopRow>& rows, int width)
{
    // The columns of Layout::write() that have a fixed width, with their gaps.
    constexpr int narrow_columns = 48;
    constexpr int wide_columns = narrow_columns + 13 + 24;
    int name_width = 4;
    for (const TopRow& row : rows)
        name_width = std::clamp(static_cast<int>(row.view.name().size()), name_width, max_name_width);
    const bool wide = width >= wide_terminal;
    return {name_width, std::clamp(width - name_width - (wide ? wide_columns : narrow_columns), 5, 60), wide};
}

} // namespace

void TopScreen::draw(const TopModel& model, const Inventory& inventory, std::string_view trouble)
{
    std::vector<TopRow> rows = model.rows(inventory, order_);
    const auto active =
        std::ranges::count_if(rows, [](const TopRow& row) { return row.view.port->is_active(); });
    const std::string summary =
        fmt::format("{}, {}, {} active; health ", count_text(inventory.devices.size(), "device"),
                    count_text(rows.size(), "port"), active);
    if (hide_unused_)
        std::erase_if(rows, [](const TopRow& row) { return row.view.port->health == "unused"; });
    if (reversed_)
        std::ranges::reverse(rows);

    // Events get a quarter of a tall enough terminal, and whatever the ports leave.
    const int height = terminal_.height();
    const int count = static_cast<int>(rows.size());
    const int event_lines = height >= 12 ? std::max(height / 4, height - fixed_lines - count - 1) : 0;
    page_rows_ = std::max(height - fixed_lines - event_lines, 1);
    first_row_ = std::clamp(first_row_, 0, std::max(count - page_rows_, 0));

    terminal_.begin_frame();
    if (trouble.empty()) {
        terminal_.write(0, 0, summary);
        terminal_.write(0, static_cast<int>(summary.size()), inventory.manager.health,
                        style_of(inventory.manager.health));
    } else {
        terminal_.write(0, 0, trouble, Style::critical);
    }
    draw_ports(rows);
    if (event_lines > 0)
        draw_events(model.events(), height - 1 - event_lines);

    terminal_.write(height - 1, 0,
                    fmt::format("{}-{} of {} by {} | sort: n t e h | r reverse | u {} unused | q quit",
                                std::min(first_row_ + 1, count), std::min(first_row_ + page_rows_, count),
                                count, top_order_names.at(static_cast<size_t>(order_)),
                                hide_unused_ ? "show" : "hide"),
                    Style::faint);
    terminal_.end_frame();
}

void TopScreen::draw_bar(int line, std::string_view text)
{
    Line{terminal_, line}.left(text, terminal_.width(), Style::heading);
}

void TopScreen::draw_ports(const std::vector<TopRow>& rows)
{
    const Layout layout = layout_for(rows, terminal_.width());
    draw_bar(1, "");
    layout.write({terminal_, 1},
                 {"PORT", "NETDEV", "STATE", "HEALTH", "TX", "RX", "UTIL", "ERRORS", "TREND", "NOTE"},
                 Style::heading, Style::heading, Style::heading);

    const int shown = std::min(page_rows_, static_cast<int>(rows.size()) - first_row_);
    for (int i = 0; i < shown; ++i) {
        const TopRow& row = rows.at(static_cast<size_t>(first_row_) + static_cast<size_t>(i));
        const Port& port = *row.view.port;
        const PortActivity& activity = *row.activity;
        const Sample& sample = activity.sample;
        const auto share = row.utilisation();
        const bool counts = !sample.standard.empty() || !sample.driver.empty();
        const Style plain = port.is_active() ? Style::plain : Style::faint;
        layout.write({terminal_, 2 + i},
                     {row.view.name(), std::string{or_dash(port.netdev_name)},
                      std::string{or_dash(port.state)}, port.health,
                      throughput_text(sample.tx_byte_rate, sample.tx_packet_rate),
                      throughput_text(sample.rx_byte_rate, sample.rx_packet_rate),
                      share ? fmt::format("{:.0f}%", *share * 100) : "-",
                      counts ? short_number(static_cast<double>(activity.error_total())) : "-",
                      sparkline(activity.trend, layout.trend_width, terminal_.has_unicode()), remark(row)},
                     plain, style_of(port.health), activity.errors_rising ? Style::critical : plain);
    }
}

void TopScreen::draw_events(const std::deque<Event>& events, int first_line)
{
    constexpr size_t date_length = std::string_view{"YYYY-MM-DDT"}.size();
    constexpr size_t time_length = std::string_view{"HH:MM:SS"}.size();
    draw_bar(first_line, "LATEST EVENTS");
    int line = first_line + 1;
    for (auto event = events.begin(); event != events.end() && line < terminal_.height() - 1; ++event) {
        std::string text = event_time(*event).substr(date_length, time_length) + ' ' + event_text(*event);
        std::ranges::replace(text, '\t', ' ');
        terminal_.write(line++, 0, text);
    }
}

bool TopScreen::read_keys()
{
    while (const auto key = terminal_.read_key()) {
        switch (*key) {
        case 'q': return false;
        case 'n': order_ = TopOrder::name; break;
        case 't': order_ = TopOrder::traffic; break;
        case 'e': order_ = TopOrder::errors; break;
        case 'h': order_ = TopOrder::health; break;
        case 'r': reversed_ = !reversed_; break;
        case 'u': hide_unused_ = !hide_unused_; break;
        case Terminal::up: --first_row_; break;
        case Terminal::down: ++first_row_; break;
        case Terminal::page_up: first_row_ -= page_rows_; break;
        case Terminal::page_down: first_row_ += page_rows_; break;
        case Terminal::home: first_row_ = 0; break;
        case Terminal::end: first_row_ = INT_MAX / 2; break;
        default: break;
        }
    }
    return true;
}

} // namespace rdmad::client
