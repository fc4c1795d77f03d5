#include "run/claim.h"

#include "base/text.h"
#include "run/identity.h"
#include "run/job_layout.h"
#include "store/journal.h"

namespace oddsmith {

namespace fs = std::filesystem;

namespace {

Location location_of(const fs::path& path) { return Location::of(printable(path.string())); }

void check_output_path(const fs::path& output) {
  std::error_code ignored;
  const fs::file_status found = fs::status(output, ignored);
  if (!output.has_filename() || (fs::exists(found) && !fs::is_regular_file(found))) {
    throw InputError(location_of(output),
                     "the output must be an ordinary file, such as `-o result.h5`, not a folder "
                     "or a device");
  }
  if (!fs::is_directory(folder_of(output), ignored)) {
    throw InputError(location_of(output), "there is no folder {}; make it, or choose another -o",
                     ticked(folder_of(output).string()));
  }
}

}  // namespace

Interval claims_of(const std::optional<Shard>& shard) {
  if (!shard) return PartsLock::kEveryClaim;
  const std::uint64_t claim = shard->count * (shard->count - 1) / 2 + shard->index;
  return {claim, claim + 1};
}

Claim::Claim(const Job& job, const RunOptions& options, Interval claims, std::uint64_t shards)
    : job_(job),
      options_(options),
      folder_(options.output),
      manifest_(manifest_of(job.config())),
      result_bytes_(result_bytes(layout_of(job))) {
  check_output_path(options.output);
  finished_ = find_result();
  if (!folder_.exists()) {
    if (finished_) return;
    require_room_beside(Ledger());
  }
  lock_.emplace(folder_, claims, options.stop);
  // The run that we waited for may have made the result, or one was killed just after making it.
  finished_ = find_result();
  if (!finished_) {
    adopt_folder(shards);
  } else if (lock_->is_alone() && !other_work(folder_.read_manifest())) {
    folder_.remove();
  }
  lock_->open_door();
}

bool Claim::find_result() const {
  std::error_code ignored;
  if (options_.force || !fs::exists(options_.output, ignored)) return false;
  const Location output = location_of(options_.output);
  constexpr std::string_view kRemedy = "replace it with --force, or choose another output with -o";
  StoredConfig stored;
  try {
    stored = read_stored_config(options_.output);
  } catch (const InputError& error) {
    const std::string& cause = error.cause();
    throw InputError(output, "{}; {}", cause.substr(0, cause.rfind("; ")), kRemedy);
  }
  if (const auto how = difference(stored, job_.config())) {
    throw InputError(output, "this is the result of another config: {}; {}", *how, kRemedy);
  }
  return true;
}

std::optional<std::string> Claim::other_work(const std::optional<Manifest>& found) const {
  if (!found) {
    if (folder_.inventory(manifest_.fingerprint, {}, options_.stop).foreign.empty()) return {};
    return "its parts were made with another config, table file or version";
  }
  if (found->fingerprint == manifest_.fingerprint) return {};
  return difference(found->config, job_.config()).value_or("its tables differ");
}

void Claim::adopt_folder(std::uint64_t shards) {
  std::optional<Manifest> found;
  try {
    found = folder_.read_manifest();
  } catch (const InputError&) {
    if (!options_.force) throw;
  }
  const bool alone = lock_->is_alone();
  if (const auto how = other_work(found)) {
    if (!options_.force || !alone) {
      throw InputError(location_of(folder_.path()),
                       "this is unfinished work of another config: {}; {}, or choose another "
                       "output with -o",
                       *how, alone ? "discard it with --force" : "let its run end");
    }
    folder_.remove_parts();
    found.reset();
  }
  if (alone) folder_.remove_drafts();
  manifest_.shards = shards;
  if (!found || (shards != 0 && found->shards != shards)) folder_.write_manifest(manifest_);
}

Ledger Claim::saved_work(const Intervals& points) const {
  Inventory found = folder_.inventory(manifest_.fingerprint, points, options_.stop);
  for (const fs::path& part : found.damaged) {
    options_.on_message(
        fmt::format("{} is damaged; its work will be done again.", printable(part.string())));
    std::error_code ignored;
    fs::remove(part, ignored);
  }
  for (const fs::path& part : found.foreign) {
    options_.on_message(
        fmt::format("{} was made with another config, and is left out.", printable(part.string())));
  }
  return std::move(found.ledger);
}

void Claim::require_room_beside(const Ledger& saved) const {
  const double share_left =
      1 - static_cast<double>(total_size(saved.finished())) / job_.grid().size();
  const double parts = result_bytes_ > Journal::kMaxHeldBytes ? result_bytes_ * share_left : 0;
  // How well the answers deflate is not known before they are.
  require_room(options_.output, parts + (job_.analysis().compress ? 0 : result_bytes_));
}

}  // namespace oddsmith
