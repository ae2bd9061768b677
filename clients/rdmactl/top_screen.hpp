#pragma once

#include "rdmactl/terminal.hpp"
#include "rdmactl/top_model.hpp"

namespace rdmad::client {

// The layout and the keys of `rdmactl top`.
class TopScreen {
public:
    explicit TopScreen(TopOrder order) : order_(order) {}

    // `trouble` stands in for the summary while the daemon cannot be asked.
    void draw(const TopModel& model, const Inventory& inventory, std::string_view trouble);
    // False when the user has asked to leave.
    bool read_keys();
    void follow_resize() { terminal_.follow_resize(); }

private:
    void draw_ports(const std::vector<TopRow>& rows);
    void draw_events(const std::deque<Event>& events, int first_line);
    void draw_bar(int line, std::string_view text);

    Terminal terminal_;
    TopOrder order_;
    bool reversed_ = false;
    bool hide_unused_ = false;
    int first_row_ = 0;
    int page_rows_ = 1;
};

} // namespace rdmad::client
