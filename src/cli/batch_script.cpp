#include "cli/batch_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

#include "builtin/files.hpp"
#include "support/duration.hpp"
#include "support/text.hpp"

namespace pqscan::cli {
namespace {

bool needs_quotes(const std::string& word) {
    const auto harmless = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+=.,:/@%").find(letter) != std::string_view::npos;
    };
    return word.empty() || !std::ranges::all_of(word, harmless);
}

/// sbatch reads its lines without a shell: it knows quotes and backslashes, and expands nothing.
std::string directive_word(const std::string& word) {
    if (word.find_first_of("\n\r") != std::string::npos) {
        throw InputError(fmt::format("a line break cannot be passed to sbatch: '{}'", word));
    }
    return needs_quotes(word) ? (std::ostringstream() << std::quoted(word)).str() : word;
}

/// Slurm expands % in a file's name, unless the name has a backslash.
std::string without_patterns(const std::string& name) {
    return name.find('\\') == std::string::npos ? replaced(name, "%", "%%") : replaced(name, "\\", "\\\\");
}

long minutes_in(const std::string& time) {
    // To Slurm a bare number is minutes.
    const auto seconds = parse_duration(time.find_first_not_of("0123456789") == std::string::npos ? time + "m" : time);
    if (!seconds) throw InputError({"--time"}, fmt::format("'{}' is no duration; {}", time, duration_forms));
    return std::lround(std::ceil(*seconds / 60));
}

bool takes_whole_nodes(const RunOptions& run, const SlurmOptions& slurm) {
    return slurm.nodes && !slurm.ranks && !run.threads;
}

std::string directives(const study::Job& job, const RunOptions& run, const SlurmOptions& slurm) {
    std::string text = "--job-name=" + directive_word(job.name);
    const auto add = [&](const std::string& option) { text += "\n#SBATCH " + option; };
    if (slurm.nodes) add(fmt::format("--nodes={}", *slurm.nodes));
    add(slurm.nodes && !slurm.ranks ? "--ntasks-per-node=1" : fmt::format("--ntasks={}", slurm.ranks.value_or(1)));
    if (run.threads) add(fmt::format("--cpus-per-task={}", *run.threads));
    if (takes_whole_nodes(run, slurm)) add("--exclusive");
    if (slurm.partition) add("--partition=" + directive_word(*slurm.partition));
    if (slurm.account) add("--account=" + directive_word(*slurm.account));

    const long minutes = minutes_in(slurm.time);
    constexpr long most_seconds_of_warning = 120;
    add(fmt::format("--time={:02}:{:02}:00", minutes / 60, minutes % 60));
    add(fmt::format("--signal=B:USR1@{}", std::min(most_seconds_of_warning, 60 * minutes / 4)));
    add("--output=" + directive_word(without_patterns(log_path(run.output_of(job)))));
    for (const std::string& word : slurm.passed_through) {
        text += (word.starts_with('-') ? "\n#SBATCH " : " ") + directive_word(word);
    }
    return text;
}

std::vector<std::string> run_arguments(const RunOptions& run) {
    std::vector<std::string> words{run.job.starts_with('-') ? "./" + run.job : run.job};
    const auto add = [&](const char* option, const auto& value) {
        words.insert(words.end(), {option, fmt::format("{}", value)});
    };
    for (const std::string& setting : run.overrides.settings) add("--set", setting);
    for (const std::string& channel : run.overrides.channels) add("--channel", channel);
    if (run.overrides.precision) add("--precision", *run.overrides.precision);
    if (run.overrides.seed) add("--seed", *run.overrides.seed);
    if (run.overrides.wcxf) add("--wcxf", run.overrides.wcxf->string());
    if (run.time_limit) add("--time-limit", *run.time_limit);
    if (run.simd_target) add("--simd", *run.simd_target);
    if (run.mpi != "auto") add("--mpi", run.mpi);
    if (run.force) words.emplace_back("--force");
    if (run.quiet) words.emplace_back("--quiet");
    return words;
}

/// In one pass, so that a value is never taken for a @NAME@.
std::string fill_in(std::string_view text, const std::map<std::string, std::string>& values) {
    std::string filled;
    while (!text.empty()) {
        const auto found =
            std::ranges::find_if(values, [&](const auto& value) { return text.starts_with(value.first); });
        filled += found != values.end() ? found->second : text.substr(0, 1);
        text.remove_prefix(found != values.end() ? found->first.size() : 1);
    }
    return filled;
}

}  // namespace

std::string batch_script(const study::Job& job, const RunOptions& run, const SlurmOptions& slurm) {
    return fill_in(builtin::find("slurm/template.sh").value(),
                   {{"@OPTIONS@", directives(job, run, slurm)},
                    {"@FOLDER@", shell_words({std::filesystem::current_path()})},
                    {"@PROGRAM@", shell_words({std::filesystem::read_symlink("/proc/self/exe")})},
                    {"@RESULT@", shell_words({absolute(run.output_of(job))})},
                    {"@ARGUMENTS@", shell_words(run_arguments(run))},
                    {"@FIRST_ARGUMENTS@", run.restart ? "--restart" : ""},
                    {"@THREADS@", takes_whole_nodes(run, slurm) ? "$SLURM_CPUS_ON_NODE" : "${SLURM_CPUS_PER_TASK:-1}"},
                    {"@LAUNCHER@", slurm.launcher == "srun" ? R"(srun --mpi=pmix --cpus-per-task="$threads")"
                                                            : "mpirun --bind-to none"}});
}

std::filesystem::path script_path(const std::filesystem::path& output) { return absolute(output).string() + ".sh"; }

std::filesystem::path log_path(const std::filesystem::path& output) { return absolute(output).string() + ".log"; }

std::string shell_words(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        if (!text.empty()) text += ' ';
        text += needs_quotes(word) ? "'" + replaced(word, "'", R"('\'')") + "'" : word;
    }
    return text;
}

}  // namespace pqscan::cli
