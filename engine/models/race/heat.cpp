#include "models/race/heat.h"

#include <ranges>

#include "models/race/lane_formula.h"

namespace oddsmith::race {
namespace {

/// Two words for each game.
std::vector<std::uint64_t> seeds_of(StreamAddress address, std::size_t phase, std::size_t games) {
  address.purpose = static_cast<std::uint32_t>(phase);
  std::vector<std::uint64_t> words(2 * games);
  RandomStream(address).fill(words);
  return words;
}

void end_phase(std::size_t phase, Progress progress, Finish& finish) {
  finish.end = progress;
  if (phase == 0 && progress != Progress::kCutOff) finish.warm_up = finish.car.time;
}

/// Takes every race that is still going through one phase. A race that leaves the lanes makes
/// room for the next at once.
class PhaseOnLanes {
 public:
  PhaseOnLanes(const LaneRules& rules, std::vector<std::uint64_t> seeds,
               std::vector<Finish>& finishes)
      : rules_(rules),
        phase_(rules.course.phases()[rules.phase]),
        seeds_(std::move(seeds)),
        finishes_(finishes) {}

  void play(const std::stop_token& stop) {
    LaneFormula spacing(phase_.spacing, lanes_);
    LaneFormula spread(phase_.spread, lanes_);
    LaneFormula energy(phase_.energy, lanes_);
    LaneFormula obstacle(phase_.obstacle, lanes_);
    LaneFormula until(phase_.until, lanes_);
    const bool may_be_over = phase_.until.constant() != 0;
    for (admit(); lanes_.count > 0; admit()) {
      throw_if_stopped(stop);
      rules_.spacing = &spacing();
      rules_.spread = &spread();
      rules_.energy = &energy();
      rules_.obstacle = &obstacle();
      aside_.clear();
      drive_lanes(rules_, lanes_, aside_);
      // From the last slot down, since the last racer moves into a slot that is given up.
      for (SetAside& aside : std::views::reverse(aside_)) drive_aside(aside.slot, aside.racer);
      if (!may_be_over) continue;
      find_set(until(), lanes_.count, over_);
      for (const std::size_t slot : std::views::reverse(over_)) {
        release(slot, lanes_.get(slot), Progress::kPhaseOver);
      }
    }
  }

 private:
  void admit() {
    for (; lanes_.count < kSlots && waiting_ < finishes_.size(); ++waiting_) {
      if (finishes_[waiting_].end != Progress::kPhaseOver) continue;
      lanes_.put(lanes_.count++, finishes_[waiting_].car,
                 {seeds_[2 * waiting_], seeds_[2 * waiting_ + 1]},
                 static_cast<std::uint32_t>(waiting_));
    }
  }

  void drive_aside(std::size_t slot, Racer& racer) {
    const Course& course = rules_.course;
    const Ball ball = course.draw(rules_.phase, racer.car, racer.dice);
    const Passage passage = course.drive(rules_.phase, ball, racer.car);
    const Progress progress = course.progress(rules_.phase, racer.car, passage, rules_.max_balls);
    if (progress != Progress::kRacing) return release(slot, racer, progress);
    lanes_.put(slot, racer.car, racer.dice, racer.game);
  }

  void release(std::size_t slot, const Racer& racer, Progress progress) {
    finishes_[racer.game].car = racer.car;
    end_phase(rules_.phase, progress, finishes_[racer.game]);
    if (slot == --lanes_.count) return;
    const Racer last = lanes_.get(lanes_.count);
    lanes_.put(slot, last.car, last.dice, last.game);
  }

  Lanes lanes_;
  LaneRules rules_;
  const Phase& phase_;
  std::vector<std::uint64_t> seeds_;
  std::vector<Finish>& finishes_;
  std::size_t waiting_ = 0;  ///< The first game that has not been admitted.
  std::vector<SetAside> aside_;
  std::vector<std::size_t> over_;
};

}  // namespace

std::vector<Finish> play_heat(const Course& course, const StreamAddress& address, std::size_t games,
                              Kept kept, const SimulationOptions& options) {
  std::vector<Finish> finishes(games, {.car = course.start()});
  for (std::size_t phase = 0; phase < course.phases().size(); ++phase) {
    const LaneRules rules{.course = course,
                          .phase = phase,
                          .max_balls = static_cast<double>(options.max_turns),
                          .keeps_band = kept.band,
                          .keeps_swing = kept.swing && course.counts_for_swing(phase)};
    PhaseOnLanes(rules, seeds_of(address, phase, games), finishes).play(options.stop);
  }
  return finishes;
}

Finish play_alone(const Course& course, const StreamAddress& address,
                  const SimulationOptions& options, const BallVisitor& visit) {
  Finish finish{.car = course.start()};
  for (std::size_t phase = 0; phase < course.phases().size() && finish.end == Progress::kPhaseOver;
       ++phase) {
    const std::vector<std::uint64_t> seeds = seeds_of(address, phase, 1);
    Dice dice{seeds[0], seeds[1]};
    Progress progress = Progress::kRacing;
    while (progress == Progress::kRacing) {
      throw_if_stopped(options.stop);
      const Ball ball = course.draw(phase, finish.car, dice);
      const Passage passage = course.drive(phase, ball, finish.car);
      visit(phase, ball, passage, finish.car);
      progress =
          course.progress(phase, finish.car, passage, static_cast<double>(options.max_turns));
    }
    end_phase(phase, progress, finish);
  }
  return finish;
}

}  // namespace oddsmith::race
