#include "app/slurm/preflight.h"

#include "base/text.h"
#include "run/forecast.h"
#include "run/identity.h"

namespace oddsmith::slurm {
namespace {

constexpr std::size_t kPointsRead = 256;

/// Reading a model is far quicker than answering it, so this sees more points than a forecast.
void require_readable_point(const Job& job) {
  std::exception_ptr first_error;
  for (const std::uint64_t number : job.grid().spread(kPointsRead)) {
    try {
      const Points point = job.grid().points(number, 1);
      job.variant(point.variants[0])->model->describe(point.inputs(0));
      return;
    } catch (const InputError&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

void require_same_config(const StoredConfig& stored, const Job& job,
                         const std::filesystem::path& holder) {
  if (const auto how = difference(stored, job.config())) {
    throw InputError(Location::of(printable(holder.string())),
                     "this belongs to another config: {}; replace it with --force, or choose "
                     "another output with -o",
                     *how);
  }
}

}  // namespace

std::optional<std::string> try_points(const Job& job, const std::stop_token& stop) {
  const Forecast found = forecast(job, stop);
  for (const Status status : {Status::kInvalid, Status::kTooLarge}) {
    const auto kind = static_cast<std::size_t>(status);
    if (found.counts[kind] == 0) continue;
    const std::string reason = found.reasons[kind].value_or(Reason{}).text;
    if (status == Status::kInvalid && found.counts[kind] == found.points_tried) {
      require_readable_point(job);
      // A reason begins with its place in the config.
      const std::size_t colon = reason.find(": ");
      if (found.points_tried == job.grid().size() && colon != std::string::npos) {
        throw InputError(Location::of(reason.substr(0, colon)), "{}", reason.substr(colon + 2));
      }
    }
    return fmt::format("Of {} tried, {} came out {}: {}", counted(found.points_tried, "point"),
                       with_commas(found.counts[kind]), kStatusNames[kind], reason);
  }
  return std::nullopt;
}

std::optional<std::vector<std::uint64_t>> preview_shards(const Job& job, std::uint64_t shards,
                                                         const RunOptions& options) {
  if (!options.force && std::filesystem::exists(options.output)) {
    require_same_config(read_stored_config(options.output), job, options.output);
    return std::nullopt;
  }
  const PartsFolder folder(options.output);
  if (const std::optional<Manifest> found = folder.read_manifest(); found && !options.force) {
    require_same_config(found->config, job, folder.path());
  }
  const std::uint64_t fingerprint = manifest_of(job.config()).fingerprint;
  const Ledger saved = folder.inventory(fingerprint, {{0, job.grid().size()}}, options.stop).ledger;
  std::vector<std::uint64_t> unfinished;
  for (Shard shard{0, shards}; shard.index < shards; ++shard.index) {
    if (!undone(share_of(job, shard), saved).empty()) unfinished.push_back(shard.index);
  }
  return unfinished;
}

}  // namespace oddsmith::slurm
