#pragma once

#include "cli/run_options.hpp"

namespace pqscan::cli {

struct SlurmOptions {
    std::optional<int> ranks;
    std::optional<int> nodes;
    std::string time = "1:00:00";
    std::optional<std::string> partition;
    std::optional<std::string> account;
    std::string launcher = "srun";
    /// Further words for sbatch.
    std::vector<std::string> passed_through;
};

/// slurm/template.sh, filled in to run the job from the current folder. Throws InputError for what it cannot hold.
std::string batch_script(const study::Job& job, const RunOptions& run, const SlurmOptions& slurm);

/// Where `submit` keeps the first script for a result, and its log.
std::filesystem::path script_path(const std::filesystem::path& output);
std::filesystem::path log_path(const std::filesystem::path& output);

/// The words as a shell reads them back unchanged.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace pqscan::cli
