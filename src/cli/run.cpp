#include "study/run.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/dry_run.hpp"
#include "cli/earlier_result.hpp"
#include "cli/launch.hpp"
#include "farm/claim.hpp"
#include "farm/master.hpp"
#include "farm/monitor.hpp"
#include "farm/team.hpp"
#include "numerics/simd_target.hpp"
#include "report/table.hpp"
#include "store/writer.hpp"
#include "support/duration.hpp"

namespace pqscan::cli {
namespace {

void tell(const std::string& message) { std::cerr << message + '\n'; }

/// Rank 0's part of a run.
class Run {
public:
    Run(const Program& program, const RunOptions& options, farm::Team& team, double began)
        : options_(options),
          team_(team),
          began_(began),
          job_(input::read_job(options.job, options.overrides, program.models)),
          output_(options.output_of(job_)) {}

    ExitStatus carry_out() {
        study::check(job_);
        const farm::Resources resources = resources_of(options_);
        if (options_.dry_run) {
            std::cout << estimate_needs(job_);
            return done;
        }
        if (is_finished(job_, options_)) {
            if (!options_.quiet) tell(output_.string() + " is finished already");
            return conclude({.messages = messages_of_finished(store::Result(output_))});
        }

        farm::check_writable(output_);
        const farm::Claim claim(output_);
        farm::Monitor monitor(output_, options_.quiet);
        study::Summary summary;
        try {
            summary = compute(resources, monitor);
        } catch (const farm::Stopped& reason) {
            monitor.ended_early(stopped, reason.what());
            tell(fmt::format("stopped, as {}: {}. Run the same command to continue", reason.what(), tasks_text()));
            return stopped;
        } catch (const std::exception& error) {
            monitor.ended_early(dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : failed, error.what());
            throw;
        }
        monitor.finished();
        if (!options_.quiet) {
            tell(fmt::format("wrote {} in {}: {}", output_.string(), duration_text(elapsed()), tasks_text()));
        }
        return conclude(summary);
    }

private:
    study::Summary compute(const farm::Resources& resources, farm::Monitor& monitor) {
        if (options_.restart) resize_file(farm::journal_path(output_), 0);
        farm::Journal journal(farm::journal_path(output_));
        store::Writer writer(output_);
        start_team(resources, journal);

        farm::Master master(team_, journal, farm::context_of(*job_.model), {.deadline = deadline()},
                            [&](const farm::Progress& progress) { monitor.update(progress_ = progress); });
        study::Summary summary = study::run(job_, master, writer, [&](double from, double to) {
            master.heed_signals();
            monitor.begin_stage(from, to);
        });

        stamp_provenance(job_, writer);
        writer.set_attribute("ranks", std::int64_t{team_.ranks()});
        writer.set_attribute("wall_seconds", elapsed());
        writer.commit();
        return summary;
    }

    void start_team(const farm::Resources& resources, farm::Journal& journal) {
        const std::string earlier_target = journal.simd_target();
        team_.start(job_.text, job_.name, job_.model, resources, earlier_target);
        const std::string target = numerics::simd_target();
        if (!earlier_target.empty() && target != earlier_target) {
            tell(fmt::format("the journal's tasks were computed with {}, and do not count in this run with {}",
                             earlier_target, target));
        }
        journal.set_simd_target(target);
    }

    [[nodiscard]] ExitStatus conclude(const study::Summary& summary) const {
        report::print_table(std::cout, store::Result(output_));
        std::cout.flush();
        for (const std::string& message : summary.messages) tell(message);
        if (summary.failed_items == 0) return done;
        tell(fmt::format("{} of {} items failed. Run the same command to try only those again", summary.failed_items,
                         study::count_items(job_)));
        return failed;
    }

    [[nodiscard]] double deadline() const {
        const auto limit = options_.time_limit ? parse_duration(*options_.time_limit) : job_.time_limit_seconds;
        return began_ + limit.value_or(farm::never);
    }

    [[nodiscard]] double elapsed() const { return farm::steady_seconds() - began_; }

    [[nodiscard]] std::string tasks_text() const {
        return fmt::format("{} tasks computed, {} from the journal", progress_.computed, progress_.reused);
    }

    const RunOptions& options_;
    farm::Team& team_;
    double began_;
    study::Job job_;
    std::filesystem::path output_;
    farm::Progress progress_;
};

ExitStatus run_on_this_rank(const Program& program, const RunOptions& options) {
    const double began = farm::steady_seconds();
    farm::catch_stop_signals(stopped);
    const std::unique_ptr<farm::Mailbox> mailbox = start_mpi_if_launched(options);
    if (are_unconnected_copies(options, mailbox.get())) return bad_input;
    if (mailbox && mailbox->rank() != 0) {
        farm::serve(*mailbox, [&](const std::string& job_text, const std::string& name) {
            return farm::Workshop{input::parse_job(job_text, name, program.models).model, resources_of(options)};
        });
        // The launcher passes on rank 0's status.
        return done;
    }
    farm::Team team(mailbox.get());
    return Run(program, options, team, began).carry_out();
}

}  // namespace

void add_run(CLI::App& app, Program& program) {
    const auto options = std::make_shared<RunOptions>();
    CLI::App* command = app.add_subcommand("run", "Run a job, or continue it, and print its table");
    options->add_to(*command);
    command->footer(
        "Examples:\n"
        "  pqscan run bc-d-pipi\n"
        "  pqscan run bc-d-pipi --channel D0_rho --set omega_B=0.5 -o softer.h5\n"
        "  mpirun -n 64 pqscan run my-job.toml --time-limit 1h30m\n\n"
        "Exit status: 0 done; 1 the run failed, or some items did; 2 bad input; 75 stopped early, ready to continue.");
    command->callback([&program, options] { program.status = run_on_this_rank(program, *options); });
}

}  // namespace pqscan::cli
