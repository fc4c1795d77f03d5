#include "run/run_job.h"

#include <cmath>

#include "base/text.h"
#include "run/assemble.h"
#include "run/claim.h"
#include "run/flow.h"

namespace oddsmith {
namespace {

void say_what_was_done(const Job& job, const Share& share, const Ledger& saved,
                       const RunOptions& options) {
  const Intervals touched = share.touched();
  const std::uint64_t points = total_size(touched);
  const std::uint64_t done = points - total_size(undone(share, saved).touched());
  std::uint64_t games = 0;
  for (const std::uint64_t point : saved.begun()) {
    if (overlaps(touched, {point, point + 1})) games += total_size(saved.played(point));
  }
  const double share_done = 1 - size_left(job, share, saved) / size_of(job, share);
  if (done == 0 && (games == 0 || (share_done == 0 && !share.games.empty()))) return;
  options.on_message(fmt::format(
      "Resuming with {}% done already: {} of {}{}.", std::floor(100 * share_done + 1e-9),
      with_commas(done), counted(points, "point"),
      games == 0 ? "" : fmt::format(", and {} of unfinished ones", counted(games, "game"))));
}

/// A reason begins with its place in the config, as the message of an InputError does.
[[noreturn]] void refuse_config(const StatusGroup& invalid) {
  const std::string& reason = invalid.first_reason;
  const std::size_t colon = std::min(reason.find(": "), reason.size());
  const std::string note =
      invalid.first_point.empty()
          ? ""
          : fmt::format(" (at {}; every point is invalid)", invalid.first_point);
  throw InputError(Location::of(reason.substr(0, colon)), "{}{}",
                   reason.substr(std::min(colon + 2, reason.size())), note);
}

/// `durable` if the parts that the result replaces were worth keeping.
void publish(const Job& job, const Claim& claim, const Ledger& ledger, bool durable,
             const RunOptions& options) {
  Draft draft(claim.folder().path());
  const Summary summary = assemble(job, claim.manifest().config, ledger, draft.path(), options);
  const StatusGroup& invalid = summary.statuses[static_cast<std::size_t>(Status::kInvalid)];
  const bool is_bad_input = invalid.count == job.grid().size();
  if (!is_bad_input) draft.publish(options.output, durable);
  claim.folder().remove();
  if (is_bad_input) refuse_config(invalid);
}

Outcome finish(const Job& job, const Claim& claim, const Share& share, Ledger ledger,
               const RunOptions& options) {
  const bool resumed = claim.folder().has_parts();
  Journal journal(claim.folder().path(), claim.manifest().fingerprint, options.save_every);
  try {
    do_share(job, share, ledger, journal, options);
    if (options.shard) {
      journal.save();
      return Outcome::kShardDone;
    }
    ledger.add(journal.extents());
    publish(job, claim, ledger, resumed || journal.is_long(), options);
    return Outcome::kWritten;
  } catch (const Stopped&) {
    journal.save();
    throw;
  } catch (const Failure& failure) {
    journal.try_to_save();
    throw Failure("{}; finished work is kept in {}, and the same command goes on from there",
                  failure.what(), printable(claim.folder().path().string()));
  } catch (const std::bad_alloc&) {
    journal.try_to_save();
    throw;
  }
}

}  // namespace

Outcome run_job(const Job& job, const RunOptions& options) {
  const Claim claim(job, options, claims_of(options.shard),
                    options.shard ? options.shard->count : 0);
  if (claim.is_finished()) return Outcome::kFinishedBefore;
  const Share share = share_of(job, options.shard.value_or(Shard()));
  Ledger saved = claim.saved_work(share.touched());
  if (!options.shard) claim.require_room_beside(saved);
  say_what_was_done(job, share, saved, options);
  return finish(job, claim, share, std::move(saved), options);
}

Outcome merge_parts(const Job& job, const RunOptions& options) {
  const Claim claim(job, options, PartsLock::kEveryClaim, 0);
  if (claim.is_finished()) return Outcome::kFinishedBefore;
  const Share all = share_of(job, Shard());
  Ledger saved = claim.saved_work(all.points);
  if (!missing_points(job, saved).empty()) return Outcome::kWorkMissing;
  claim.require_room_beside(saved);
  return finish(job, claim, all, std::move(saved), options);
}

}  // namespace oddsmith
