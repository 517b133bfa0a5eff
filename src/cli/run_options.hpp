#pragma once

#include "input/read_job.hpp"

namespace CLI {
class App;
}

namespace pqscan::cli {

/// The options of `run`, which `submit` takes too.
struct RunOptions {
    std::string job;
    input::Overrides overrides;
    std::optional<std::string> output;
    std::optional<std::size_t> threads;
    std::optional<std::string> time_limit;
    std::optional<std::string> simd_target;
    std::string mpi = "auto";
    bool force = false;
    bool restart = false;
    bool dry_run = false;
    bool quiet = false;

    void add_to(CLI::App& command);

    [[nodiscard]] std::filesystem::path output_of(const study::Job& read_job) const;
    /// Those that may be used here. Throws InputError if --simd names another.
    [[nodiscard]] std::vector<std::string> simd_targets() const;
};

}  // namespace pqscan::cli
