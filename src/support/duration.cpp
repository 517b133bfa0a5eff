#include "support/duration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

namespace pqscan {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;

/// A number and the unit or separator that follows it.
struct DurationPart {
    double number = 0;
    std::string_view suffix;
};

/// Empty if a number is malformed or missing.
std::vector<DurationPart> split_duration(std::string_view text) {
    constexpr std::string_view numerals = "0123456789.";
    std::vector<DurationPart> parts;
    while (!text.empty()) {
        const std::string_view digits = text.substr(0, text.find_first_not_of(numerals));
        text.remove_prefix(digits.size());
        DurationPart part{0, text.substr(0, text.find_first_of(numerals))};
        text.remove_prefix(part.suffix.size());
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), part.number);
        if (error != std::errc{} || end != digits.end()) return {};
        part.suffix.remove_prefix(std::min(part.suffix.find_first_not_of(' '), part.suffix.size()));
        part.suffix = part.suffix.substr(0, part.suffix.find_last_not_of(' ') + 1);
        parts.push_back(part);
    }
    return parts;
}

std::optional<double> with_units(const std::vector<DurationPart>& parts) {
    static constexpr std::array<DurationPart, 6> units{
        {{day, "d"}, {hour, "h"}, {minute, "m"}, {minute, "min"}, {1, "s"}, {1e-3, "ms"}}};
    double seconds = 0;
    double larger_unit = INFINITY;
    for (const DurationPart& part : parts) {
        const auto* unit = std::ranges::find(units, part.suffix, &DurationPart::suffix);
        if (unit == units.end() || unit->number >= larger_unit) return std::nullopt;
        larger_unit = unit->number;
        seconds += part.number * unit->number;
    }
    return seconds;
}

/// The forms of sbatch --time.
std::optional<double> as_slurm_writes(const std::vector<DurationPart>& parts) {
    static constexpr std::array units{day, hour, minute, 1.0};
    std::string form;
    for (const DurationPart& part : parts) (form += 'N') += part.suffix;
    std::size_t unit = 0;
    if (form == "N:N") {
        unit = 2;
    } else if (form == "N:N:N") {
        unit = 1;
    } else if (form != "N-N" && form != "N-N:N" && form != "N-N:N:N") {
        return std::nullopt;
    }
    double seconds = 0;
    for (const DurationPart& part : parts) seconds += part.number * units.at(unit++);
    return seconds;
}

}  // namespace

std::optional<double> parse_duration(std::string_view text) {
    const std::vector<DurationPart> parts = split_duration(text);
    if (parts.empty()) return std::nullopt;
    const auto seconds = parts.back().suffix.empty() ? as_slurm_writes(parts) : with_units(parts);
    // A century: anything longer is a slip, and would overflow a clock's nanoseconds.
    return seconds && *seconds > 0 && *seconds <= 36525 * day ? seconds : std::nullopt;
}

std::string duration_text(double seconds) {
    if (seconds < 9.95) return fmt::format("{:.2g}s", std::round(seconds * 1000) / 1000);
    const long long whole = std::llround(seconds);
    if (whole < 60) return fmt::format("{}s", whole);
    if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
    if (whole < 86400) return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
    return fmt::format("{}d{}h", whole / 86400, whole / 3600 % 24);
}

}  // namespace pqscan
