#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "store/result.hpp"

namespace pqscan::report {

enum class Format { text, markdown, latex, csv, json };

struct TableOptions {
    Format format = Format::text;
    /// Names of datasets. With none, the table shows what suits the result.
    std::vector<std::string> observables;
};

/// Prints the tables of a result, whatever its study. Throws InputError for an unknown observable.
void print_table(std::ostream& out, const store::Result& result, const TableOptions& options = {});

}  // namespace pqscan::report
