#include "app/results/standing_text.h"

#include <algorithm>
#include <cmath>

#include "app/results/terminal.h"
#include "app/slurm/jobs.h"
#include "base/text.h"
#include "store/parts_folder.h"

namespace oddsmith {
namespace {

constexpr std::size_t kMostListed = 8;

/// "0 to 3, 7, 9"
std::string listed(const std::vector<std::uint64_t>& numbers) {
  std::vector<Interval> singles(numbers.size());
  std::ranges::transform(numbers, singles.begin(), [](auto n) { return Interval{n, n + 1}; });
  std::vector<std::string> items;
  for (const Interval& run : united(std::move(singles))) {
    if (items.size() == 4 * kMostListed) return join(items, ", ") + " and more";
    items.push_back(run.size() == 1 ? std::to_string(run.first)
                                    : fmt::format("{}{}{}", run.first,
                                                  run.size() == 2 ? ", " : " to ", run.last - 1));
  }
  return join(items, ", ");
}

std::string what_is_missing(const Job& job, const Standing& standing) {
  const std::string first = printable(job.grid().describe(standing.missing.front().first));
  std::string text =
      fmt::format("Missing: {}{}{}.\n", counted(total_size(standing.missing), "point"),
                  first.empty() ? "" : ", the first at ", first);
  if (standing.games > 0)
    text += fmt::format("Saved of those: {}.\n", counted(standing.games, "game"));
  if (!standing.unfinished_shards.empty()) {
    text += fmt::format("Missing shards, of {}: {}.\n", standing.shards,
                        listed(standing.unfinished_shards));
  }
  if (!standing.running_shards.empty() && standing.running_shards.size() < standing.shards) {
    return text + fmt::format("Running now: {}.\n", listed(standing.running_shards));
  }
  return standing.running ? text + "A run is at work on it now.\n" : text;
}

std::string shard_commands(const std::string& run, const Standing& standing) {
  std::vector<std::uint64_t> idle;
  std::ranges::set_difference(standing.unfinished_shards, standing.running_shards,
                              std::back_inserter(idle));
  std::string text;
  for (std::size_t i = 0; i < std::min(idle.size(), kMostListed); ++i) {
    text += fmt::format("{} --shard {}/{}\n", run, idle[i], standing.shards);
  }
  return idle.size() > kMostListed ? text + "  # and so on\n" : text;
}

/// The jobs that wait or run for `parts`: none, if its work never went to Slurm or squeue fails.
slurm::Queue jobs_for(const std::filesystem::path& parts, const std::stop_token& stop) {
  if (!slurm::noted_options(parts)) return {};
  try {
    return slurm::read_queue(std::filesystem::weakly_canonical(std::filesystem::absolute(parts)),
                             stop);
  } catch (const Failure&) {
    return {};
  }
}

bool will_finish(const slurm::Queue& queue, const Standing& standing) {
  return queue.merge_follows() && std::ranges::includes(queue.shards, standing.unfinished_shards);
}

std::string what_is_queued(const slurm::Queue& queue, const Standing& standing) {
  if (queue.shards.empty())
    return will_finish(queue, standing) ? "In Slurm's queue: the merge.\n" : "";
  return fmt::format(
      "In Slurm's queue: {}{}.{}\n", counted(queue.shards.size(), "shard"),
      queue.merge_follows() ? " and the merge" : "",
      queue.reason.empty() ? "" : fmt::format(" Its reason to wait: {}.", printable(queue.reason)));
}

}  // namespace

std::string standing_text(const Job& job, const std::filesystem::path& output,
                          const std::stop_token& stop) {
  const std::filesystem::path parts = PartsFolder(output).path();
  // The queue is read first, so that a task which ends meanwhile does not seem lost.
  const slurm::Queue queue = jobs_for(parts, stop);
  const Standing standing = standing_of(job, output, stop);
  const std::uint64_t points = job.grid().size();
  std::string text =
      fmt::format("{} is not finished: {}% is done, {} of {}.\n", printable(output.string()),
                  std::floor(100 * standing.share_done + 1e-9),
                  with_commas(points - total_size(standing.missing)), counted(points, "point"));
  for (const std::filesystem::path& part : standing.damaged_parts) {
    text += fmt::format("{} is damaged; its work counts as missing.\n", printable(part.string()));
  }
  text += standing.missing.empty() ? "Nothing is missing.\n" : what_is_missing(job, standing);
  text += what_is_queued(queue, standing);
  if (will_finish(queue, standing)) return text;

  const std::string force = std::filesystem::exists(output) ? " --force" : "";
  const std::string merge =
      fmt::format("  oddsmith merge {}{}\n", shell_word(output.string()), force);
  if (standing.missing.empty()) return text + "Join the parts with:\n" + merge;

  const std::string operand = shell_word(parts.string()) + force;
  const std::string run = "  oddsmith run " + operand;
  if (standing.shards > 0) {
    const std::optional<std::string> options = slurm::noted_options(parts);
    text += options ? fmt::format("Finish it on Slurm with:\n  oddsmith submit {}{}\n", operand,
                                  *options)
                    : "Finish it shard by shard with:\n" + shard_commands(run, standing) + merge;
  }
  if (standing.running || !queue.shards.empty()) return text;
  return text + (standing.shards > 0 ? "Or in one run with:\n" : "Finish it with:\n") + run + "\n";
}

}  // namespace oddsmith
