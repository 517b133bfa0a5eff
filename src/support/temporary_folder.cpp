#include "support/temporary_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace pqscan {

TemporaryFolder::TemporaryFolder(const std::string& prefix, const std::filesystem::path& parent) {
    std::string name = absolute(parent) / (prefix + "XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make a folder in " + parent.string());
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

}  // namespace pqscan
