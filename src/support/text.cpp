#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <locale>

namespace pqscan {

std::vector<std::string> split(std::string_view text, std::string_view separator) {
    std::vector<std::string> pieces;
    for (std::size_t start = 0; start < text.size();) {
        const auto end = std::min(text.find(separator, start), text.size());
        if (end > start) pieces.emplace_back(text.substr(start, end - start));
        start = end + separator.size();
    }
    return pieces;
}

std::string joined(const std::vector<std::string>& texts, std::string_view separator) {
    return fmt::to_string(fmt::join(texts, separator));
}

std::string replaced(std::string text, std::string_view part, std::string_view replacement) {
    boost::replace_all(text, part, replacement);
    return text;
}

std::string lower_case(const std::string& text) { return boost::to_lower_copy(text, std::locale::classic()); }

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return boost::iequals(a, b, std::locale::classic());
}

bool is_name_character(char character) { return std::isalnum(character, std::locale::classic()) || character == '_'; }

}  // namespace pqscan
