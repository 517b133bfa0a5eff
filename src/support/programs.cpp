#include "support/programs.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace pqscan {

bool is_executable(const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::vector<std::filesystem::path> programs_on_path(const std::string& name) {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable != nullptr ? variable : "");
    std::vector<std::filesystem::path> programs;
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path path = std::filesystem::path(folder) / name;
        if (is_executable(path)) programs.push_back(absolute(path));
    }
    return programs;
}

}  // namespace pqscan
