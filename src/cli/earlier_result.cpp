#include "cli/earlier_result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "builtin/version.hpp"
#include "farm/build_id.hpp"
#include "farm/status.hpp"
#include "numerics/simd_target.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pqscan::cli {
namespace {

std::string fingerprint_of(const study::Job& job) { return hash_of(job.model->fingerprint()).text(); }

bool is_heading(const std::string& line) { return line.starts_with('['); }

/// Without the keys that change no number. A job may move, since the fingerprint covers the contents of its files.
std::vector<std::string> lines_that_matter(const std::string& job_text) {
    std::vector<std::string> lines = split(job_text, "\n");
    const auto tables = std::ranges::find_if(lines, is_heading);
    const auto changes_nothing = [](const std::string& line) {
        return line.starts_with("folder = ") || line.starts_with("timeout = ") || line.starts_with("typical_time = ");
    };
    lines.erase(std::remove_if(lines.begin(), tables, changes_nothing), tables);
    return lines;
}

/// The first line at which two jobs differ, with the table that it is in.
std::optional<std::string> first_difference(const std::string& old_text, const std::string& new_text) {
    const std::vector<std::string> old_lines = lines_that_matter(old_text);
    const std::vector<std::string> new_lines = lines_that_matter(new_text);
    const auto [old_line, new_line] = std::ranges::mismatch(old_lines, new_lines);
    if (old_line == old_lines.end() && new_line == new_lines.end()) return std::nullopt;

    const auto heading = std::find_if(std::reverse_iterator(new_line), new_lines.rend(), is_heading);
    const auto shown = [](auto line, const std::vector<std::string>& lines) {
        constexpr std::size_t longest = 200;
        if (line == lines.end()) return std::string("(nothing)");
        return line->size() > longest ? line->substr(0, longest) + " ..." : *line;
    };
    return fmt::format("{}\n  it has:   {}\n  this has: {}\n", heading == new_lines.rend() ? "" : " in " + *heading,
                       shown(old_line, old_lines), shown(new_line, new_lines));
}

[[noreturn]] void refuse_to_replace(const std::filesystem::path& output, const std::string& reason) {
    throw InputError({output}, reason + "Replace it with --force, or choose another name with -o");
}

store::Result open_earlier(const std::filesystem::path& output) {
    try {
        return store::Result(output);
    } catch (const InputError&) {
        refuse_to_replace(output, "this file exists, and is no result that this pqscan can read. ");
    }
}

}  // namespace

void stamp_provenance(const study::Job& job, study::Sink& sink) {
    sink.set_attribute("pqscan_version", builtin::version());
    sink.set_attribute("git_commit", builtin::git_commit());
    sink.set_attribute("build_id", farm::build_id());
    sink.set_attribute("model_fingerprint", fingerprint_of(job));
    sink.set_attribute("simd_target", numerics::simd_target());
}

bool is_finished(const study::Job& job, const RunOptions& options) {
    const std::filesystem::path output = options.output_of(job);
    std::error_code unreachable;
    if (!is_regular_file(output, unreachable) || is_empty(output)) return false;
    // Not even with --force: it may be the job file itself, or its data.
    if (!store::Result::is_hdf5(output)) {
        throw InputError({output}, "this file exists, and is no result; choose another name with -o, or remove it");
    }
    if (options.force) return false;

    const store::Result result = open_earlier(output);
    if (const auto difference = first_difference(result.text("job"), job.text)) {
        refuse_to_replace(output, "this is the result of another job, which differs" + *difference);
    }
    // A result with failures waits to be replaced, also by a program that has been mended since.
    if (failed_items(result) > 0) return false;
    if (result.text("model_fingerprint") != fingerprint_of(job)) {
        refuse_to_replace(output, "the model's program or files have changed since this result was made. ");
    }
    const bool other_target = options.simd_target && options.simd_target != result.text("simd_target");
    return !options.restart && !other_target && !farm::read_status(output);
}

std::vector<std::string> messages_of_finished(const store::Result& result) {
    std::vector<std::string> messages = split(result.text("notes") + '\n' + result.text("warnings"), "\n");
    if (result.text("build_id") != farm::build_id()) {
        messages.push_back(
            fmt::format("{} was made by another build of pqscan ({}, commit {}); --force computes it again",
                        result.path().string(), result.text("pqscan_version"), result.text("git_commit")));
    }
    return messages;
}

std::int64_t failed_items(const store::Result& result) {
    const auto found = result.attributes().find("failed_items");
    return found == result.attributes().end() ? 0 : std::get<std::int64_t>(found->second);
}

}  // namespace pqscan::cli
