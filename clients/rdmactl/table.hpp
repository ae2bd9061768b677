#pragma once

#include "base/handle.hpp"

#include <cstdio>
#include <string>
#include <vector>

#include <libsmartcols.h>

namespace rdmad::client {

// Aligned columns. An empty cell is unknown, and shows as "-".
class Table {
public:
    enum class Style : uint8_t { text, number, hidden_if_empty };
    struct Column {
        std::string heading;
        Style style = Style::text;
    };

    explicit Table(const std::vector<Column>& columns);

    void add_row(const std::vector<std::string>& cells);
    bool empty() const;
    // Prints nothing if there is no row.
    void print(FILE* stream = stdout);

private:
    Handle<libscols_table, scols_unref_table> table_;
};

} // namespace rdmad::client
