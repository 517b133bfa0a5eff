#pragma once

#include "study/job.hpp"

namespace pqscan::cli {

/// What a checked job will need, as far as that is known before anything is computed.
std::string estimate_needs(const study::Job& job);

}  // namespace pqscan::cli
