#include "rdmactl/table.hpp"

#include <new>

namespace rdmad::client {
namespace {

template <typename T>
T* allocated(T* pointer)
{
    if (pointer == nullptr)
        throw std::bad_alloc();
    return pointer;
}

int flags_of(Table::Style style)
{
    switch (style) {
    case Table::Style::number: return SCOLS_FL_RIGHT;
    case Table::Style::hidden_if_empty: return SCOLS_FL_HIDDEN;
    default: return 0;
    }
}

} // namespace

Table::Table(const std::vector<Column>& columns) : table_(allocated(scols_new_table()))
{
    // The daemon has escaped its text already, and a narrow terminal must not cut a value short.
    scols_table_enable_noencoding(table_.get(), 1);
    scols_table_set_termforce(table_.get(), SCOLS_TERMFORCE_NEVER);
    scols_table_set_column_separator(table_.get(), "  ");
    for (const auto& [heading, style] : columns)
        allocated(scols_table_new_column(table_.get(), heading.c_str(), 0, flags_of(style)));
}

void Table::add_row(const std::vector<std::string>& cells)
{
    libscols_line* line = allocated(scols_table_new_line(table_.get(), nullptr));
    for (size_t i = 0; i < cells.size(); ++i) {
        if (scols_line_set_data(line, i, cells[i].empty() ? "-" : cells[i].c_str()) != 0)
            throw std::bad_alloc();
        if (libscols_column* column = scols_table_get_column(table_.get(), i); !cells[i].empty())
            scols_column_set_flags(column, scols_column_get_flags(column) & ~SCOLS_FL_HIDDEN);
    }
}

bool Table::empty() const
{
    return scols_table_is_empty(table_.get()) != 0;
}

void Table::print(FILE* stream)
{
    scols_table_set_stream(table_.get(), stream);
    if (!empty() && scols_print_table(table_.get()) != 0)
        throw std::bad_alloc();
}

} // namespace rdmad::client
