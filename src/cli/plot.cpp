#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include "builtin/files.hpp"
#include "cli/commands.hpp"
#include "cli/report_options.hpp"
#include "store/result.hpp"
#include "support/programs.hpp"
#include "support/temporary_folder.hpp"

namespace pqscan::cli {
namespace {

/// The built-in Python package in a temporary folder, which Python runs as a script. So the plots always match the
/// program, wherever that lies.
class UnpackedPackage {
public:
    UnpackedPackage() {
        for (const std::string package : {"pqscan", "pqscan/plot"}) {
            create_directory(folder() / package);
            for (const std::filesystem::path source : builtin::list("python/" + package)) {
                write(source, folder() / package / source.filename());
            }
        }
        write("python/pqscan/_launch.py", folder() / "__main__.py");
    }

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

    /// Why the Python that ran last does not suit, or nothing if it does.
    [[nodiscard]] std::string take_complaint() const {
        std::string complaint;
        std::getline(std::ifstream(folder() / "complaint"), complaint);
        remove(folder() / "complaint");
        return complaint;
    }

private:
    static void write(const std::string& source, const std::filesystem::path& target) {
        if (!(std::ofstream(target) << builtin::find(source).value_or("") << std::flush)) {
            throw std::runtime_error("cannot write " + target.string());
        }
    }

    TemporaryFolder folder_{"pqscan-plot-"};
};

/// The first python3 on PATH is often one that does not see the system's packages, so all are tried.
std::vector<std::string> python_candidates() {
    if (const char* chosen = std::getenv("PQSCAN_PYTHON"); chosen != nullptr && *chosen != '\0') return {chosen};
    std::vector<std::string> candidates;
    std::set<std::filesystem::path> folders;
    for (const std::filesystem::path& python : programs_on_path("python3")) {
        if (folders.insert(canonical(python.parent_path())).second) candidates.push_back(python);
    }
    return candidates;
}

/// As waitpid gives it. Throws std::system_error if the program does not start.
int spawn_and_wait(std::vector<std::string> words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, pointers.front(), nullptr, nullptr, pointers.data(), environ)) {
        throw std::system_error(error, std::generic_category(), "does not start");
    }
    // Ctrl-C ends Python, and this process then removes the package.
    const auto handler = std::signal(SIGINT, SIG_IGN);
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR) {
    }
    static_cast<void>(std::signal(SIGINT, handler));
    return ending;
}

ExitStatus run_python(const std::vector<std::string>& arguments) {
    const UnpackedPackage package;
    // The package asks this program for tables and comparisons.
    setenv("PQSCAN", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
    std::string tried;
    for (const std::string& python : python_candidates()) {
        std::vector<std::string> words{python, package.folder()};
        words.insert(words.end(), arguments.begin(), arguments.end());
        int ending = 0;
        try {
            ending = spawn_and_wait(words);
        } catch (const std::system_error& error) {
            tried += fmt::format("\n  {} {}", python, error.what());
            continue;
        }
        if (WIFSIGNALED(ending)) throw std::runtime_error(python + " ended: " + strsignal(WTERMSIG(ending)));
        const std::string complaint = package.take_complaint();
        if (complaint.empty()) return ending == 0 ? done : WEXITSTATUS(ending) == bad_input ? bad_input : failed;
        tried += fmt::format("\n  {} {}", python, complaint);
    }
    throw std::runtime_error(
        fmt::format("plots need Python 3.10 or later with h5py, xarray and matplotlib, but{}\n"
                    "Install them with `pip install h5py xarray matplotlib` or\n"
                    "`sudo apt install python3-h5py python3-xarray python3-matplotlib`, or set PQSCAN_PYTHON to a "
                    "Python that has them.",
                    tried.empty() ? " there is no python3 on PATH." : tried));
}

}  // namespace

void add_plot(CLI::App& app, Program& program) {
    struct Arguments {
        std::string file;
        std::string folder;
        std::string published;
        std::vector<std::string> observables;
        bool html = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("plot", "Draw a result, as PDF and PNG");
    command.add_option("FILE", arguments->file, "A result of `pqscan run`")->required()->type_name("");
    command.add_option("-o,--output", arguments->folder, "The folder for the figures; by default NAME-plots")
        ->type_name("DIR");
    command.add_flag("--html", arguments->html, "Also write one page with the tables, plots and inputs");
    add_observable_option(command, arguments->observables, "Draw only this one; may be repeated");
    command.add_option("--with", arguments->published, "The published values to draw beside ours, as for compare")
        ->type_name("CSV");
    command.footer(
        "Examples:\n"
        "  pqscan plot bc-d-pipi.h5\n"
        "  pqscan plot bc-d-pipi.h5 -o figures --html\n"
        "  pqscan plot bc-dsstar-ll-spectra.h5 --observable P5p_q2\n\n"
        "It needs Python with h5py, xarray and matplotlib: $PQSCAN_PYTHON, or else a python3 on PATH.");
    command.callback([&program, arguments] {
        // Refuses what is no result before Python is looked for.
        const store::Result result{arguments->file};
        std::vector<std::string> words;
        if (!arguments->folder.empty()) words.push_back("--output=" + arguments->folder);
        if (!arguments->published.empty()) words.push_back("--with=" + arguments->published);
        for (const std::string& name : arguments->observables) words.push_back("--observable=" + name);
        if (arguments->html) words.emplace_back("--html");
        words.insert(words.end(), {"--", arguments->file});
        program.status = run_python(words);
    });
}

}  // namespace pqscan::cli
