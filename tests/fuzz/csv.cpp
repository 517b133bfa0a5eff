#include <cmath>

#include "csv/matrix.hpp"
#include "csv/table.hpp"
#include "fuzzer.hpp"

void fuzz(std::string_view input) {
    if (input.size() % 2 == 0) {
        const auto matrix = pqscan::csv::read_matrix(input, "matrix.csv", {"a", "b"});
        expect(matrix.size() == 2 && std::isfinite(matrix[0].at(1)) && std::isfinite(matrix[1].at(0)));
        return;
    }
    const pqscan::csv::Table table(input, "table.csv", {"a", "b", "value"});
    for (std::size_t row = 0; row < table.size(); ++row) {
        expect(table.where(row).line > table.where().line);
        for (const std::string& column : table.columns()) expect(std::isfinite(table.number(row, column)));
    }
}
