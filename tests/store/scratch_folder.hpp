#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace pqscan::testing {

/// An empty folder for the length of a test.
struct ScratchFolder {
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "pqscan-test-XXXXXX";
        if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot create " + name};
        path = name;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path); }

    std::filesystem::path path;
};

}  // namespace pqscan::testing
