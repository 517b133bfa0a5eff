#include <fmt/format.h>
#include <sys/wait.h>

#include <fstream>
#include <iostream>

#include "cli/batch_script.hpp"
#include "cli/commands.hpp"
#include "cli/dry_run.hpp"
#include "cli/earlier_result.hpp"
#include "farm/claim.hpp"
#include "study/run.hpp"

namespace pqscan::cli {
namespace {

struct SubmitOptions {
    RunOptions run;
    SlurmOptions slurm;
    bool print = false;
};

/// Beside the result, and never over another script, which the user may have edited.
class SavedScript {
public:
    SavedScript(const std::string& script, const std::filesystem::path& output) : path_(script_path(output)) {
        for (int number = 2; exists(path_); ++number) {
            std::ifstream saved(path_);
            if (is_regular_file(path_) && std::string(std::istreambuf_iterator<char>(saved), {}) == script) return;
            path_ = script_path(output).replace_extension(fmt::format(".{}.sh", number));
        }
        if (!(std::ofstream(path_) << script << std::flush)) throw InputError({path_}, "cannot write the batch script");
        provisional_ = true;
    }
    SavedScript(const SavedScript&) = delete;
    SavedScript& operator=(const SavedScript&) = delete;
    /// `status` takes a script for a sign that the job was submitted.
    ~SavedScript() {
        if (std::error_code ignored; provisional_) remove(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void keep() { provisional_ = false; }

private:
    std::filesystem::path path_;
    bool provisional_ = false;
};

/// The job's id, which is empty if sbatch was told only to test the request.
std::string call_sbatch(const std::filesystem::path& script, const std::vector<std::string>& passed_through) {
    // The script has them too, but only on the command line do they override SBATCH_* variables.
    std::vector<std::string> words{"sbatch", "--parsable"};
    words.insert(words.end(), passed_through.begin(), passed_through.end());
    words.push_back(script);

    std::FILE* sbatch = popen(shell_words(words).c_str(), "r");
    if (sbatch == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start sbatch");
    std::string answer;
    for (int letter = 0; (letter = std::fgetc(sbatch)) != EOF;) answer += static_cast<char>(letter);
    const int ending = pclose(sbatch);
    constexpr int command_not_found = 127;
    if (WEXITSTATUS(ending) == command_not_found) {
        throw std::runtime_error("sbatch is not on PATH; submit from a login node, or see the script with --print");
    }
    if (ending != 0) throw InputError("sbatch refused the job, so nothing was submitted; --print shows its script");
    return answer.substr(0, answer.find_first_of(";\n"));
}

void submit(const Program& program, const SubmitOptions& options) {
    const std::vector<std::string>& passed_through = options.slurm.passed_through;
    if (!passed_through.empty() && !passed_through.front().starts_with('-')) {
        throw InputError(fmt::format("unexpected '{}': submit takes one job, and sbatch's options after --",
                                     passed_through.front()));
    }
    const study::Job job = input::read_job(options.run.job, options.run.overrides, program.models);
    study::check(job);
    const std::string script = batch_script(job, options.run, options.slurm);
    if (options.print || options.run.dry_run) {
        std::cout << (options.print ? script : estimate_needs(job));
        return;
    }

    const std::filesystem::path output = options.run.output_of(job);
    if (is_finished(job, options.run)) {
        std::cerr << output.string() << " is finished already, so nothing was submitted; --force computes it again\n";
        return;
    }
    farm::check_writable(output);
    farm::check_unclaimed(output);
    SavedScript saved(script, output);
    const std::string id = call_sbatch(saved.path(), passed_through);
    if (id.empty()) return;
    saved.keep();

    const auto names_log = [](const std::string& word) {
        return word.starts_with("-o") || word.starts_with("--output");
    };
    fmt::print("submitted job {}\nscript  {}\nlog     {}\nresult  {}\n", id, saved.path().string(),
               std::ranges::any_of(passed_through, names_log) ? "as given to sbatch" : log_path(output).string(),
               absolute(output).string());
}

}  // namespace

void add_submit(CLI::App& app, Program& program) {
    const auto options = std::make_shared<SubmitOptions>();
    SlurmOptions& slurm = options->slurm;
    const auto counts = CLI::Range(1, 1'000'000).description("");
    CLI::App* command =
        app.add_subcommand("submit", "Submit a job to Slurm, where it is requeued until it is finished");
    command->add_option("--ranks", slurm.ranks, "MPI ranks; by default one, or one on each of --nodes")
        ->type_name("N")
        ->check(counts);
    command->add_option("--nodes", slurm.nodes, "Nodes; without --ranks and --threads, all their cores")
        ->type_name("N")
        ->check(counts);
    command->add_option("--time", slurm.time, "Slurm's time limit for each run, such as 2h; by default 1h")
        ->type_name("TIME");
    command->add_option("--partition", slurm.partition, "Slurm's partition")->type_name("NAME");
    command->add_option("--account", slurm.account, "The account to charge")->type_name("NAME");
    command->add_option("--launcher", slurm.launcher, "What starts the ranks; by default srun")
        ->type_name("NAME")
        ->check(CLI::IsMember({"srun", "mpirun"}));
    command->add_flag("--print", options->print, "Only print the batch script");
    options->run.add_to(*command);
    command->add_option("sbatch", slurm.passed_through, "Further options for sbatch, after --")->type_name("OPTION");
    command->footer(
        "Examples:\n"
        "  pqscan submit bc-kpi-h --ranks 8 --time 10m\n"
        "  pqscan submit my-job.toml --nodes 4 --time 12h --partition long -- --mail-type=END\n"
        "  pqscan submit my-job.toml --ranks 64 --print > my-job.sh");
    command->callback([&program, options] { submit(program, *options); });
}

}  // namespace pqscan::cli
