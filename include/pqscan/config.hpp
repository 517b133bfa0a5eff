#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pqscan/error.hpp"

namespace pqscan {

/// One value of a config or job file, free of the file's format.
/// Each accessor throws an InputError that points at the value if it has another type.
struct Setting {
    struct List {
        std::vector<Setting> items;
    };
    /// Its entries are in the order of the file.
    struct Table {
        std::vector<Setting> entries;
    };

    /// The items of a list have the list's key.
    std::string key;
    Location where;
    std::variant<Table, List, bool, std::int64_t, double, std::string> value;

    template <class Type>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Type>(value);
    }
    [[nodiscard]] bool as_bool() const;
    [[nodiscard]] std::int64_t as_integer() const;
    /// A finite number, written with or without a decimal point.
    [[nodiscard]] double as_number() const;
    [[nodiscard]] const std::string& as_text() const;
    [[nodiscard]] const std::vector<Setting>& as_list() const;
    [[nodiscard]] const std::vector<Setting>& as_table() const;

    /// This table's entry, or null.
    [[nodiscard]] const Setting* find(std::string_view name) const;
    /// This table's entry, which the user must have written.
    [[nodiscard]] const Setting& at(std::string_view name) const;
    /// Refuses any other key in this table, and names the nearest of these.
    void allow_only(const std::vector<std::string>& names) const;
    [[noreturn]] void refuse(const std::string& message) const;
};

/// A physical input. `plus` and `minus` are its errors, both non-negative.
struct Parameter {
    std::string name;
    double value = 0;
    double plus = 0;
    double minus = 0;
    /// The physical range, ends included.
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    std::string unit;
    std::string latex;
    std::string source;
    Location where;
};

/// What a model is made from: a config with the job's overrides applied.
struct Config {
    std::string name;
    /// Where relative paths in `settings` start.
    std::filesystem::path folder;
    std::vector<Parameter> parameters;
    /// A table of the keys that belong to the model (ModelType::keys).
    Setting settings;

    /// The parameter's place in `parameters` and in every Point. Throws InputError if it is missing.
    [[nodiscard]] std::size_t index_of(std::string_view parameter) const;
};

}  // namespace pqscan
