#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "program/history.h"
#include "program/native/player.h"

namespace oddsmith {

/// What plays an Executable's games. Each is made once, and serves every point.
class Players {
 public:
  /// With turns in `history`, it plays `program::with_history`.
  std::shared_ptr<const native::TieredPlayer> of(
      const std::shared_ptr<const program::Executable>& executable,
      const program::HistoryPlan& history = {}) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Entry>& entry = entries_[{executable, history}];
    if (!entry) {
      entry = std::make_shared<Entry>(history.turns.empty() ? *executable
                                                            : program::Executable(with_history(
                                                                  executable->program(), history)));
    }
    return {entry, &entry->player};
  }

 private:
  struct Entry {
    explicit Entry(program::Executable played) : executable(std::move(played)) {}

    program::Executable executable;
    native::TieredPlayer player{executable};
  };

  std::mutex mutex_;
  std::map<std::pair<std::shared_ptr<const program::Executable>, program::HistoryPlan>,
           std::shared_ptr<Entry>>
      entries_;
};

}  // namespace oddsmith
