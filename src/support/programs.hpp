#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pqscan {

/// Whether it is a file that this user may run.
bool is_executable(const std::filesystem::path& path);

/// The absolute path of every program of this name on PATH, in its order.
std::vector<std::filesystem::path> programs_on_path(const std::string& name);

}  // namespace pqscan
