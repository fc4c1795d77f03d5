#include "batch/run_job.h"

#include <cmath>

#include "base/reason.h"
#include "base/text.h"
#include "batch/assemble.h"
#include "batch/flow.h"
#include "batch/forecast.h"
#include "batch/output_lease.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kShortSweep = 16;

void say_what_was_done(const Study& study, const Share& share, const Ledger& saved,
                       const RunOptions& options) {
  const Intervals touched = share.touched();
  const std::uint64_t points = total_size(touched);
  const std::uint64_t done = points - total_size(undone(share, saved).touched());
  const std::uint64_t games = saved.games_saved(touched);
  const double share_done = 1 - size_left(study, share, saved) / size_of(study, share);
  if (done == 0 && (games == 0 || (share_done == 0 && !share.games.empty()))) return;
  options.on_message(fmt::format(
      "Resuming with {}% done already: {} of {}{}.", std::floor(100 * share_done + 1e-9),
      with_commas(done), counted(points, "point"),
      games == 0 ? "" : fmt::format(", and {} of unfinished ones", counted(games, "game"))));
}

[[noreturn]] void refuse_config(const StatusGroup& invalid) {
  const std::string remark = fmt::format(" (at {}; every point is invalid)", invalid.first_point);
  throw error_from_reason(invalid.first_reason, invalid.first_point.empty() ? "" : remark);
}

/// Runs `work`, and saves the journal however that fails.
void saving_on_failure(Journal& journal, const PartsFolder& folder,
                       const std::function<void()>& work) {
  try {
    work();
  } catch (const Stopped&) {
    journal.save();
    throw;
  } catch (const Failure& failure) {
    journal.try_to_save();
    throw Failure("{}; finished work is kept in {}, and the same command goes on from there",
                  failure.what(), printable(folder.path().string()));
  } catch (...) {
    journal.try_to_save();
    throw;
  }
}

RunOutcome finish(const Study& study, const OutputLease& lease, const Share& share, SavedWork saved,
                  const RunOptions& options) {
  const PartsFolder& folder = lease.folder();
  const bool resumed = folder.has_parts();
  Journal journal(folder.path(), lease.fingerprint(), options.save_every);
  StatusGroup invalid;
  saving_on_failure(journal, folder, [&] {
    do_share(study, share, saved.ledger, journal, options);
    if (options.shard) return journal.save();
    saved.ledger.add(journal.extents());
    Draft draft(folder.path());
    invalid = assemble(study, lease.manifest().config, saved, draft.path(), options)
                  .statuses[static_cast<std::size_t>(Status::kInvalid)];
    // The parts go next, so a result that took long must be on the disk first.
    const bool durable = resumed || journal.is_long();
    if (invalid.count < study.grid().size()) draft.publish(options.output, durable);
  });
  if (options.shard) return RunOutcome::kShardDone;
  folder.remove();
  if (invalid.count == study.grid().size()) refuse_config(invalid);
  return RunOutcome::kWritten;
}

}  // namespace

RunOutcome run_job(const Study& study, const RunOptions& options) {
  // Describing a large model costs as much as answering it, so a short sweep is simply run.
  if (study.grid().size() > kShortSweep && !first_readable_point(study)) {
    require_valid_point(study, forecast(study, options.stop));
  }
  const OutputLease lease(study, options, claims_of(options.shard),
                          options.shard ? options.shard->count : 0);
  if (lease.is_finished()) return RunOutcome::kFinishedBefore;
  const Share share = share_of(study, options.shard.value_or(Shard()));
  try {
    SavedWork saved = lease.saved_work(share.touched());
    if (!options.shard) lease.require_room_beside(saved.ledger);
    say_what_was_done(study, share, saved.ledger, options);
    return finish(study, lease, share, std::move(saved), options);
  } catch (const Failure&) {
    if (!lease.was_finished_meanwhile()) throw;
    return RunOutcome::kFinishedBefore;
  }
}

RunOutcome merge_parts(const Study& study, const RunOptions& options) {
  const OutputLease lease(study, options, PartsLock::kEveryClaim, 0);
  if (lease.is_finished()) return RunOutcome::kFinishedBefore;
  const Share all = share_of(study, Shard());
  SavedWork saved = lease.saved_work(all.points);
  if (!missing_points(study, saved.ledger).empty()) return RunOutcome::kWorkMissing;
  lease.require_room_beside(saved.ledger);
  return finish(study, lease, all, std::move(saved), options);
}

}  // namespace oddsmith
