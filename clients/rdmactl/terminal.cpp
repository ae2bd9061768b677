#include "rdmactl/terminal.hpp"

#include <stdexcept>

#include <fmt/core.h>
#include <langinfo.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define NCURSES_NOMACROS
#include <curses.h>

namespace rdmad::client {
namespace {

// A colour pair has the number of its colour.
attr_t attributes_of(Terminal::Style style)
{
    switch (style) {
    case Terminal::Style::faint: return A_DIM;
    case Terminal::Style::heading: return A_REVERSE;
    case Terminal::Style::good: return COLOR_PAIR(COLOR_GREEN);
    case Terminal::Style::warning: return COLOR_PAIR(COLOR_YELLOW) | A_BOLD;
    case Terminal::Style::critical: return COLOR_PAIR(COLOR_RED) | A_BOLD;
    default: return A_NORMAL;
    }
}

} // namespace

Terminal::Terminal() : screen_(newterm(nullptr, stdout, stdin))
{
    if (screen_ == nullptr)
        throw std::runtime_error{"cannot use this terminal; check TERM"};
    cbreak();
    noecho();
    nodelay(stdscr, true);
    keypad(stdscr, true);
    curs_set(0);
    if (std::getenv("NO_COLOR") == nullptr && start_color() == OK && use_default_colors() == OK)
        for (const short colour : {COLOR_GREEN, COLOR_YELLOW, COLOR_RED})
            init_pair(colour, colour, -1);
}

Terminal::~Terminal()
{
    endwin();
    delscreen(screen_);
}

int Terminal::width() const
{
    return getmaxx(stdscr);
}

int Terminal::height() const
{
    return getmaxy(stdscr);
}

bool Terminal::has_unicode() const
{
    return std::string_view{nl_langinfo(CODESET)} == "UTF-8";
}

void Terminal::follow_resize()
{
    if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        resizeterm(size.ws_row, size.ws_col);
}

std::optional<int> Terminal::read_key()
{
    switch (const int key = getch()) {
    case ERR: return std::nullopt;
    case KEY_UP: return up;
    case KEY_DOWN: return down;
    case KEY_PPAGE: return page_up;
    case KEY_NPAGE: return page_down;
    case KEY_HOME: return home;
    case KEY_END: return end;
    default: return key;
    }
}

void Terminal::begin_frame()
{
    erase();
}

void Terminal::write(int line, int column, std::string_view text, Style style)
{
    if (column >= width())
        return;
    attrset(static_cast<int>(attributes_of(style)));
    mvaddstr(line, column, fmt::format("{:.{}}", text, width() - column).c_str());
}

void Terminal::end_frame()
{
    refresh();
}

} // namespace rdmad::client
