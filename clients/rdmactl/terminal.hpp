#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

struct screen;

namespace rdmad::client {

// The whole terminal, through ncurses, whose macros stay in the one file. Destruction gives it back.
class Terminal {
public:
    enum class Style : uint8_t { plain, faint, heading, good, warning, critical };
    // Any other key is its character.
    enum Key : int { up = -1, down = -2, page_up = -3, page_down = -4, home = -5, end = -6 };

    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    int width() const;
    int height() const;
    bool has_unicode() const;
    void follow_resize();
    std::optional<int> read_key();

    void begin_frame();
    // Cuts the text off at the edge.
    void write(int line, int column, std::string_view text, Style style = Style::plain);
    void end_frame();

private:
    screen* screen_;
};

} // namespace rdmad::client
