#include "batch/shards.h"

#include "base/text.h"
#include "batch/output_lease.h"

namespace oddsmith {
namespace {

Manifest required_manifest(const PartsFolder& folder) {
  const Location location = Location::of(printable(folder.path().string()));
  std::optional<Manifest> manifest = folder.read_manifest();
  if (!manifest) {
    throw InputError(location,
                     "its copy of the config is missing or damaged; `oddsmith run CONFIG` with "
                     "this output mends that, and keeps the finished work");
  }
  return std::move(*manifest);
}

std::vector<std::uint64_t> shards_with_work(const Study& study, std::uint64_t shards,
                                            const Ledger& ledger) {
  std::vector<std::uint64_t> found;
  if (missing_points(study, ledger).empty()) return found;
  for (std::uint64_t index = 0; index < shards; ++index) {
    if (!undone(share_of(study, {index, shards}), ledger).empty()) found.push_back(index);
  }
  return found;
}

}  // namespace

std::optional<std::vector<std::uint64_t>> prepare_shards(const Study& study, std::uint64_t shards,
                                                         const RunOptions& options) {
  CHECK(shards >= 1 && shards <= kMaxShards);
  const OutputLease lease(study, options, {}, shards);
  if (lease.is_finished()) return std::nullopt;
  const Ledger saved = lease.saved_work({{0, study.grid().size()}}).ledger;
  lease.require_room_beside(saved);
  return shards_with_work(study, shards, saved);
}

std::optional<std::vector<std::uint64_t>> preview_shards(const Study& study, std::uint64_t shards,
                                                         const RunOptions& options) {
  const std::optional<Ledger> saved = preview_lease(study, options);
  if (!saved) return std::nullopt;
  return shards_with_work(study, shards, *saved);
}

bool is_unfinished(const std::filesystem::path& output) {
  const PartsFolder folder(output);
  return folder.has_work() && (!is_hdf5_file(output) || folder.read_manifest());
}

Config frozen_config(const std::filesystem::path& output) {
  Manifest manifest = required_manifest(PartsFolder(output));
  return parse_config(std::move(manifest.config.text), manifest.shown_as,
                      std::move(manifest.config.tables));
}

JobStatus job_status_of(const Study& study, const std::filesystem::path& output,
                        const std::stop_token& stop) {
  const PartsFolder folder(output);
  const Manifest manifest = required_manifest(folder);
  const Share all = share_of(study, Shard());
  const SavedWork found = read_saved_work(study, folder, manifest, {}, stop);
  JobStatus status{.share_done = 1 - size_left(study, all, found.ledger) / size_of(study, all),
                   .missing = missing_points(study, found.ledger),
                   .shards = manifest.shards,
                   .unfinished_shards = shards_with_work(study, manifest.shards, found.ledger),
                   .running = PartsLock::is_claimed(folder, PartsLock::kEveryClaim),
                   .damaged_parts = found.damaged};
  status.games = found.ledger.games_saved(status.missing);
  for (const std::uint64_t index : status.unfinished_shards) {
    if (status.running && PartsLock::is_claimed(folder, claims_of(Shard{index, status.shards}))) {
      status.running_shards.push_back(index);
    }
  }
  return status;
}

}  // namespace oddsmith
