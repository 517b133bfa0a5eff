#include "cli/models.hpp"

#include "command/models.hpp"
#include "hadronic/models.hpp"
#include "semileptonic/models.hpp"

namespace pqscan::cli {

std::vector<ModelType> built_in_models() {
    std::vector<ModelType> all;
    for (const auto& types : {hadronic::models(), semileptonic::models(), command::models()}) {
        all.insert(all.end(), types.begin(), types.end());
    }
    return all;
}

}  // namespace pqscan::cli
