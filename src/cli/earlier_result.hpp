#pragma once

#include "cli/run_options.hpp"
#include "store/result.hpp"

namespace pqscan::cli {

/// Sets the attributes by which a later run knows whether the result is still that of its job.
void stamp_provenance(const study::Job& job, study::Sink& sink);

/// Whether the output already holds all that the job asks for.
/// Throws InputError if it holds something else, unless --force allows to replace that.
bool is_finished(const study::Job& job, const RunOptions& options);

/// Repeats what the run that made the result had to say, and tells if that was another build.
std::vector<std::string> messages_of_finished(const store::Result& result);

std::int64_t failed_items(const store::Result& result);

}  // namespace pqscan::cli
