#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pqscan {

/// The non-empty pieces between separators.
std::vector<std::string> split(std::string_view text, std::string_view separator);

std::string joined(const std::vector<std::string>& texts, std::string_view separator);

/// With every `part` replaced, in one pass. `part` must not be empty.
std::string replaced(std::string text, std::string_view part, std::string_view replacement);

/// These two know only ASCII letters.
std::string lower_case(const std::string& text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// An ASCII letter, a digit or _.
bool is_name_character(char character);

}  // namespace pqscan
