#include "csv/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "csv/records.hpp"
#include "support/names.hpp"

namespace pqscan::csv {
namespace {

bool is_numeric(const Cell& cell) { return cell.as_number().has_value(); }

std::size_t count_numbers(const std::vector<Record>& records) {
    std::size_t count = 0;
    for (const Record& record : records) count += static_cast<std::size_t>(std::ranges::count_if(record, is_numeric));
    return count;
}

/// Whether the record is an empty corner and then 0, 1, 2, ... or 1, 2, 3, ..., as above a pandas data frame.
bool numbers_the_columns(const Record& record) {
    if (record.size() < 3 || is_numeric(record.front())) return false;
    const double first = record[1].as_number().value_or(-1);
    for (std::size_t i = 1; i < record.size(); ++i) {
        if (record[i].as_number() != first + static_cast<double>(i - 1)) return false;
    }
    return first == 0 || first == 1;
}

/// For each name, its place among the labels. Labels that are none of the names, such as LaTeX, change nothing.
std::vector<std::size_t> order_of(const std::vector<std::string>& names, const std::vector<Cell>& labels) {
    std::vector<std::size_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<std::string> texts(labels.size());
    std::ranges::transform(labels, texts.begin(), &Cell::text);
    if (std::ranges::find_first_of(texts, names) == texts.end() || texts == names) return order;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto label = std::ranges::find(texts, names[i]);
        if (label == texts.end()) {
            throw InputError(labels.front().where, fmt::format("the matrix is labelled with names, but lacks '{}'{}",
                                                               names[i], suggestion(names[i], texts)));
        }
        order[i] = static_cast<std::size_t>(label - texts.begin());
    }
    return order;
}

/// The rows that hold numbers, and the last line of text above them.
struct Grid {
    Record headings;
    std::vector<Record> rows;
};

Grid find_grid(std::string_view text, const std::string& file) {
    Grid grid;
    for (Record& record : split_records(text, file, count_numbers)) {
        if (is_comment(record)) continue;
        if (std::ranges::any_of(record, is_numeric) && !(grid.rows.empty() && numbers_the_columns(record))) {
            grid.rows.push_back(std::move(record));
        } else if (grid.rows.empty()) {
            grid.headings = std::move(record);
        }
    }
    return grid;
}

/// Pads the rows to one width, and drops the columns that are wholly empty.
void square_up(std::vector<Record>& rows) {
    const std::size_t width = std::ranges::max(rows, {}, &Record::size).size();
    for (Record& row : rows) row.resize(width, Cell{"", row.front().where});
    for (std::size_t column = width; column-- > 0;) {
        if (std::ranges::any_of(rows, [&](const Record& row) { return !row[column].text.empty(); })) continue;
        for (Record& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
    }
}

/// Removes the first column if it labels the rows, and returns it.
std::vector<Cell> take_labels(Grid& grid, std::size_t size) {
    const std::size_t width = grid.rows.front().size();
    const auto begins_with_number = [](const Record& row) { return is_numeric(row.front()); };
    const bool numbered = numbers_the_columns(grid.headings) && width == size + 1;
    std::vector<Cell> labels;
    if (!numbered && std::ranges::any_of(grid.rows, begins_with_number)) return labels;
    for (Record& row : grid.rows) {
        labels.push_back(row.front());
        row.erase(row.begin());
    }
    return labels;
}

}  // namespace

std::vector<std::vector<double>> read_matrix(std::string_view text, const std::string& file,
                                             const std::vector<std::string>& names) {
    const std::size_t size = names.size();
    Grid grid = find_grid(text, file);
    if (grid.rows.size() != size) {
        throw InputError({file}, fmt::format("the matrix needs {} rows of numbers, not {}", size, grid.rows.size()));
    }
    square_up(grid.rows);
    std::vector<Cell> row_labels = take_labels(grid, size);
    if (grid.rows.front().size() != size) {
        throw InputError({file}, fmt::format("the matrix needs {} columns, not {}", size, grid.rows.front().size()));
    }
    Record& headings = grid.headings;
    std::erase_if(headings, [](const Cell& cell) { return cell.text.empty(); });
    if (headings.size() == size + 1) headings.erase(headings.begin());
    if (headings.size() != size) headings = row_labels;
    const std::vector<std::size_t> rows = order_of(names, row_labels.empty() ? headings : row_labels);
    const std::vector<std::size_t> columns = order_of(names, headings);

    std::vector matrix(size, std::vector<double>(size));
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) {
            const Cell& cell = grid.rows[rows[i]][columns[j]];
            matrix[i][j] = (cell.text.empty() ? grid.rows[rows[j]][columns[i]] : cell).number("a cell of the matrix");
        }
    }
    return matrix;
}

}  // namespace pqscan::csv
