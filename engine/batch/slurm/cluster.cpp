#include "batch/slurm/cluster.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "batch/slurm/jobs.h"
#include "batch/slurm/tool.h"

namespace oddsmith::slurm {
namespace {

constexpr int kMostLooks = 20;
constexpr std::chrono::milliseconds kPauseBetweenLooks{500};

/// Empty if scontrol fails.
std::string site_config() {
  try {
    return run_tool({"scontrol", "show", "config"});
  } catch (const Failure&) {
    return "";
  }
}

/// The number after the `=` that follows `name`.
std::optional<std::uint64_t> setting(const std::string& config, std::string_view name) {
  const std::size_t equals = config.find('=', config.find(name));
  if (equals == std::string::npos) return std::nullopt;
  return std::strtoull(config.c_str() + equals + 1, nullptr, 10);
}

/// Adds the jobs to `queue`. Returns false if one is just ending: until it has, a cancelled task
/// looks like a requeued one.
bool look_at_queue(const std::filesystem::path& parts, Queue& queue) {
  const std::string listing =
      '\n' + run_tool({"squeue", "--noheader", "--all", "--array",
                       fmt::format("--user={}", getuid()), "--format=%o %F %K %T %r"});
  // The folder's name may hold spaces and newlines, so the listing is not split at those.
  const std::string marker = '\n' + (parts / "").string();
  bool settled = true;
  for (std::size_t at = listing.find(marker); at != std::string::npos;
       at = listing.find(marker, at)) {
    at += marker.size();
    std::istringstream fields(listing.substr(at, listing.find('\n', at) - at));
    std::string script, index, state, reason;
    JobId id = 0;
    std::getline(fields >> script >> id >> index >> state >> std::ws, reason);
    settled &= state != "COMPLETING";
    if (script == kMergeScriptName) queue.merges.insert(id);
    if (const std::optional<Shard> first = first_shard_of_script(script)) {
      queue.arrays.insert(id);
      queue.shard_count = first->count;
      if (state == "PENDING" && reason != "None") queue.reason = reason;
      // The index of a job that is no array reads N/A, and so counts as 0.
      queue.shards.insert(first->index + std::strtoull(index.c_str(), nullptr, 10));
    }
  }
  return settled;
}

}  // namespace

ArrayLimits read_array_limits() {
  const std::string config = site_config();
  const std::uint64_t size = setting(config, "\nMaxArraySize").value_or(ArrayLimits().size);
  return {size, std::min(size, setting(config, "max_array_tasks").value_or(size))};
}

Resources read_partition_limits(const std::string& partitions) {
  std::istringstream lines;
  try {
    lines.str(run_tool({"sinfo", "--noheader", "--all", "--exact", "--format=%P %l %m"}));
  } catch (const Failure&) {
    return {};
  }
  // There is a line for each size of node. A job needs only one that is large enough.
  std::map<std::string, Resources> wanted;
  for (std::string line; std::getline(lines, line);) {
    std::string name, time, memory;
    if (!(std::istringstream(line) >> name >> time >> memory)) continue;
    const bool is_default = name.ends_with('*');
    if (is_default) name.pop_back();
    const bool is_named = (',' + partitions + ',').find(',' + name + ',') != std::string::npos;
    if (partitions.empty() ? !is_default : !is_named) continue;
    wanted[name] = {parse_time(time), std::max(wanted[name].bytes, parse_memory(memory))};
  }
  const auto least = [](std::optional<double> a, std::optional<double> b) {
    return a && b ? std::min(a, b) : std::max(a, b);
  };
  Resources limits;
  for (const auto& [name, most] : wanted) {
    limits = {least(limits.seconds, most.seconds), least(limits.bytes, most.bytes)};
  }
  return limits;
}

std::optional<std::string> follow_sbatch_clusters() {
  const char* variable = std::getenv("SBATCH_CLUSTERS");
  const std::string named = variable != nullptr ? variable : "";
  if (named.empty()) return std::nullopt;
  const std::string first = named.substr(0, named.find(','));
  // Other clusters are found through slurmdbd.
  const std::string config = site_config();
  const bool stands_alone = !config.empty() && config.find("storage/slurmdbd") == std::string::npos;
  if (stands_alone || first == "all") {
    return fmt::format("SBATCH_CLUSTERS is passed over, since {}.",
                       stands_alone ? "this Slurm knows no other cluster"
                                    : "the merge must be on the cluster of its shards");
  }
  setenv("SLURM_CLUSTERS", first.c_str(), 1);
  if (first == named) return std::nullopt;
  return fmt::format("All jobs go to {}, the first of SBATCH_CLUSTERS.", ticked(first));
}

Queue read_queue(const std::filesystem::path& parts, const std::stop_token& stop) {
  for (int looks = 1;; ++looks) {
    Queue queue;
    if (look_at_queue(parts, queue) || looks == kMostLooks) return queue;
    throw_if_stopped(stop);
    std::this_thread::sleep_for(kPauseBetweenLooks);
  }
}

}  // namespace oddsmith::slurm
