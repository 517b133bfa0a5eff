#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pqscan {

/// The seconds in "1h30m", "1.5h", "90 s", "2d", "500ms", or in Slurm's "MM:SS", "HH:MM:SS", "D-HH", "D-HH:MM" and
/// "D-HH:MM:SS". Nothing for any other text, for zero, and for a bare number, which could be seconds or minutes.
std::optional<double> parse_duration(std::string_view text);

/// Such as "0.25s", "3m20s" or "2d4h".
std::string duration_text(double seconds);

/// What to tell a user whose text was not a duration.
inline constexpr std::string_view duration_forms = "write it as 45s, 10m, 1h30m, 2d or 1:30:00";

}  // namespace pqscan
