#pragma once

#include <filesystem>
#include <string>

namespace pqscan {

/// A new, empty folder, which is removed with all that it then holds.
class TemporaryFolder {
public:
    /// Its name begins with `prefix`. Throws std::system_error if it cannot be made.
    explicit TemporaryFolder(const std::string& prefix = "pqscan-",
                             const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    /// Absolute.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace pqscan
