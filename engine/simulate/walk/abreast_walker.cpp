#include "simulate/walk/abreast_walker.h"

#include <algorithm>
#include <array>
#include <bit>

#include "simulate/agenda.h"
#include "simulate/walk/seat.h"

namespace oddsmith::walk {
namespace {

using Fate = GameRecord::Fate;

/// One bit of a word stands for each.
constexpr std::size_t kAbreast = 64;
constexpr std::uint64_t kSweepsBetweenChecks = 1024;

/// The games of a block that are under way. One that is over makes room for the next.
class Field {
 public:
  Field(const Track& track, const Agenda& agenda, std::uint64_t games, Tally& tally)
      : track_(track),
        agenda_(agenda),
        tally_(tally),
        size_(std::min<std::uint64_t>(games, kAbreast)),
        waiting_(games - size_),
        totals_(size_ * track.counter_count()) {
    states_.fill(track.start());
  }

  void play(RandomStream& random, const SimulationOptions& options) {
    for (; size_ > 0; ++sweeps_) {
      const std::size_t size = size_;
      // The last first, since a game that leaves is replaced by the last one.
      for (std::uint64_t over = move_all(random); over != 0; over &= over - 1) {
        const std::size_t game = size - 1 - std::countr_zero(over);
        finish(game, fate_of(game));
      }
      if (sweeps_ % kSweepsBetweenChecks != 0) continue;
      throw_if_stopped(options.stop);
      for (std::size_t game = size_; game-- > 0;) {
        const double turns = totals_of(game)[kLength];
        if (is_spinning(sweeps_ + 1 - first_sweeps_[game], turns, options))
          finish(game, Fate::kCutOff);
      }
    }
  }

 private:
  std::span<double> totals_of(std::size_t game) {
    return std::span(totals_).subspan(game * track_.counter_count(), track_.counter_count());
  }

  /// Returns a bit for each game that is over, the lowest for the last game.
  std::uint64_t move_all(RandomStream& random) {
    std::array<std::uint64_t, kAbreast> words;
    random.fill({words.data(), size_});
    const std::size_t size = size_;
    // In short loops, of which the processor can overlap many rounds.
    std::array<SlotId, kAbreast> slots;
    for (std::size_t game = 0; game < size; ++game) {
      const Edge edge = track_.draw_exit(states_[game], words[game]);
      states_[game] = edge.to;
      slots[game] = edge.slot;
    }
    const std::size_t counters = track_.counter_count();
    for (std::size_t c = 0; c < counters; ++c) {
      for (std::size_t game = 0; game < size; ++game) totals_[game * counters + c] += track_.costs(slots[game])[c];
    }
    const double limit = agenda_.turns + kTurnSlack;
    std::uint64_t over = 0;
    for (std::size_t game = 0; game < size; ++game) {
      const Place place = track_.place(states_[game]);
      over = 2 * over + (place.has_ended() | place.stuck | (totals_[game * counters + kLength] > limit));
    }
    return over;
  }

  Fate fate_of(std::size_t game) {
    if (totals_of(game)[kLength] > agenda_.turns + kTurnSlack) return agenda_.fate_beyond;
    return track_.place(states_[game]).stuck ? Fate::kStuck : Fate::kEnded;
  }

  void finish(std::size_t game, Fate fate) {
    const std::span<double> totals = totals_of(game);
    for (std::size_t c = 0; fate != Fate::kEnded && c < totals.size(); ++c) {
      if (track_.can_lower(c)) totals[c] = -kInfinity;
    }
    tally_.add({.fate = fate, .ending = track_.place(states_[game]).ending, .totals = totals});
    if (waiting_ > 0) {
      --waiting_;
      states_[game] = track_.start();
      first_sweeps_[game] = sweeps_ + 1;
      std::ranges::fill(totals, 0);
    } else if (game != --size_) {
      states_[game] = states_[size_];
      first_sweeps_[game] = first_sweeps_[size_];
      std::ranges::copy(totals_of(size_), totals.begin());
    }
  }

  const Track& track_;
  const Agenda& agenda_;
  Tally& tally_;
  std::size_t size_;
  std::uint64_t waiting_;
  std::uint64_t sweeps_ = 0;
  std::array<StateId, kAbreast> states_{};
  std::array<std::uint64_t, kAbreast> first_sweeps_{};
  std::vector<double> totals_;  ///< By game, then counter.
};

class AbreastWalker final : public Walker {
 public:
  AbreastWalker(std::shared_ptr<const Track> track, const Questions& questions,
                const SimulationOptions& options)
      : track_(std::move(track)), agenda_(questions, options), options_(options) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    RandomStream random(address);
    Field(*track_, agenda_, games, tally).play(random, options_);
  }

 private:
  std::shared_ptr<const Track> track_;
  Agenda agenda_;
  SimulationOptions options_;
};

}  // namespace

std::unique_ptr<Walker> abreast_walker(std::shared_ptr<const Track> track,
                                       const Questions& questions,
                                       const SimulationOptions& options) {
  const Place start = track->place(track->start());
  if (start.has_ended() || start.stuck || track->has_long_stays()) return nullptr;
  if (!Agenda(questions, options).is_only_about_ends()) return nullptr;
  return std::make_unique<AbreastWalker>(std::move(track), questions, options);
}

}  // namespace oddsmith::walk
