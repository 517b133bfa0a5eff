#include "farm/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pqscan::farm {

std::string describe(const Progress& progress) {
    if (progress.round == 0) return "starting";
    std::string text = fmt::format("{:.0f}%", std::floor(100 * progress.share_done));
    if (!progress.of_whole_job) text += fmt::format(" of round {}", progress.round);
    text += fmt::format(", {}", progress.computed + progress.reused + progress.failed);
    text += progress.of_whole_job ? " tasks so far" : fmt::format(" of {} tasks", progress.tasks);
    if (progress.reused > 0) text += fmt::format(" ({} from the journal)", progress.reused);
    if (progress.failed > 0) text += fmt::format(", {} failed", progress.failed);
    if (progress.seconds_left) text += fmt::format(", {} left", duration_text(std::ceil(*progress.seconds_left)));
    return text;
}

std::string duration_text(double seconds) {
    if (seconds < 9.95) return fmt::format("{:.2g}s", std::round(seconds * 1000) / 1000);
    const long long whole = std::llround(seconds);
    if (whole < 60) return fmt::format("{}s", whole);
    if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
    if (whole < 86400) return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
    return fmt::format("{}d{}h", whole / 86400, whole / 3600 % 24);
}

}  // namespace pqscan::farm
