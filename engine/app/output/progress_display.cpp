#include "app/output/progress_display.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace oddsmith {
namespace {

constexpr std::size_t kBarCells = 24;
constexpr std::size_t kMostSamples = 600;

/// "4.1 M"
std::string rounded(double amount) {
  constexpr std::array kPrefixes{"", " k", " M", " G"};
  std::size_t prefix = 0;
  for (; amount >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) amount /= 1000;
  return fmt::format("{:.3g}{}", amount, kPrefixes[prefix]);
}

double share_done(const Progress& progress) {
  return std::clamp((progress.resumed + progress.done) / progress.total, 0.0, 1.0);
}

}  // namespace

RunOptions ProgressDisplay::options_for(const Arguments& arguments,
                                        const std::filesystem::path& output) {
  RunOptions options{.output = output, .force = arguments.has("force"), .stop = arguments.stop};
  if (arguments.quiet()) return options;
  options.on_progress = [this](const Progress& progress) { update(progress); };
  options.on_message = [this](const std::string& message) {
    line_.erase();
    say(message);
  };
  return options;
}

void ProgressDisplay::update(const Progress& progress) {
  const Sample now{watch_.seconds(), progress};
  if (progress.phase != recent_.back().progress.phase) {
    recent_ = {now};
    next_showing_ = std::max(next_showing_, now.seconds + 0.2);
  }
  if (now.seconds < next_showing_) return;
  std::string line = describe(now);
  recent_.push_back(now);
  if (!line_.width()) {
    recent_.pop_front();
    next_showing_ = now.seconds + std::clamp(now.seconds / 2, 5.0, 600.0);
    return line_.show(line);
  }
  if (recent_.size() > kMostSamples) recent_.pop_front();
  next_showing_ = now.seconds + 0.09;
  if (line.size() + kBarCells + 4 < *line_.width()) {
    const auto filled = static_cast<std::size_t>(share_done(progress) * kBarCells);
    line = fmt::format("[{:-<{}}] {}", std::string(filled, '#'), kBarCells, line);
  }
  line_.show(line);
}

std::string ProgressDisplay::describe(const Sample& now) const {
  const Progress& progress = now.progress;
  const Progress& before = recent_.front().progress;
  const double seconds = now.seconds - recent_.front().seconds;
  const double rate = (progress.done - before.done) / seconds;
  std::string line = fmt::format("{}%", std::floor(100 * share_done(progress)));
  if (progress.phase == Progress::Phase::kWriting) {
    line += " of the file written";
  } else if (progress.games > before.games) {
    line += fmt::format(" done, {} games/s", rounded((progress.games - before.games) / seconds));
  } else {
    line += rate > 0 ? fmt::format(" done, {} points/s", rounded(rate)) : " done";
  }
  if (!(rate > 0)) {
    line += fmt::format(" after {}", readable_duration(std::round(now.seconds)));
    return progress.large_point.empty() ? line : line + ": " + progress.large_point;
  }
  const double left = progress.total * (1 - share_done(progress)) / rate;
  return line + fmt::format(", {} left", readable_duration(std::ceil(left)));
}

}  // namespace oddsmith
