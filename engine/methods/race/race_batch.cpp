#include "methods/race/race_batch.h"

#include "methods/race/lane_formula.h"

namespace oddsmith::race {
namespace {

/// Two words for each game.
std::vector<std::uint64_t> seeds_of(StreamAddress address, std::size_t phase, std::size_t games) {
  address.purpose = address.purpose << 16 | static_cast<std::uint32_t>(phase);
  std::vector<std::uint64_t> words(2 * games);
  RandomStream(address).fill(words);
  return words;
}

void end_phase(std::size_t phase, CarProgress progress, RaceFinish& finish) {
  finish.end = progress;
  if (phase == 0 && progress != CarProgress::kCutOff) finish.warm_up = finish.car.time;
}

/// Takes every race that is still going through one phase. A race that leaves the lanes makes
/// room for the next at once.
class PhaseOnLanes {
 public:
  PhaseOnLanes(const Course& course, std::size_t number, Kept kept, double max_balls,
               std::vector<RaceFinish>& finishes)
      : number_(number),
        phase_(course.phases()[number]),
        max_balls_(max_balls),
        rules_{.course = course,
               .safe = SafeBounds(max_balls),
               .deal_varies = phase_.deal_varies(),
               .spreads = phase_.spreads(),
               .keeps_band = kept.band,
               .keeps_swing = kept.swing && course.counts_for_swing(number)},
        finishes_(finishes) {
    if (const std::optional<SafeBounds> narrow = rules_.safe.without(phase_.until.root())) {
      rules_.safe = *narrow;
      rules_.safe_covers_until = true;
    }
    if (rules_.is_steady() && !course.skilled()) {
      rules_.cuts.emplace(phase_.deal({}), course.constants().contact());
    }
  }

  void play(const std::vector<std::uint64_t>& seeds, const std::stop_token& stop) {
    LaneFormula spacing(phase_.spacing, lanes_);
    LaneFormula spread(phase_.spread, lanes_);
    LaneFormula energy(phase_.energy, lanes_);
    LaneFormula obstacle(phase_.obstacle, lanes_);
    LaneFormula until(phase_.until, lanes_);
    for (admit(seeds); lanes_.count > 0; admit(seeds)) {
      throw_if_stopped(stop);
      rules_.spacing = &spacing();
      rules_.spread = &spread();
      rules_.energy = &energy();
      rules_.obstacle = &obstacle();
      drive_lanes(rules_, lanes_, halts_);
      // From the last slot down, since the last racer moves into a slot that is given up.
      for (auto halt = halts_.rbegin(); halt != halts_.rend(); ++halt) settle(*halt);
      if (rules_.safe_covers_until) continue;
      find_set(until(), lanes_.count, over_);
      for (auto slot = over_.rbegin(); slot != over_.rend(); ++slot) {
        end_phase(number_, CarProgress::kPhaseOver, fetch(*slot));
        lanes_.remove(*slot);
      }
    }
  }

 private:
  void admit(const std::vector<std::uint64_t>& seeds) {
    for (; lanes_.count < kSlots && waiting_ < finishes_.size(); ++waiting_) {
      if (finishes_[waiting_].end != CarProgress::kPhaseOver) continue;
      lanes_.put(lanes_.count++, finishes_[waiting_].car,
                 {seeds[2 * waiting_], seeds[2 * waiting_ + 1]},
                 static_cast<std::uint32_t>(waiting_));
    }
  }

  /// The race in `slot`, brought up to date.
  RaceFinish& fetch(std::size_t slot) {
    RaceFinish& finish = finishes_[lanes_.games[slot]];
    lanes_.read(slot, finish.car);
    return finish;
  }

  void settle(const Halt& halt) {
    const Course& course = rules_.course;
    RaceFinish& finish = fetch(halt.slot);
    Car& car = finish.car;
    Dice dice = lanes_.dice(halt.slot);
    const Passage passage = halt.played
                                ? Passage{.reached = true}
                                : course.drive(number_, course.draw(number_, car, dice), car);
    const CarProgress progress = course.progress(number_, car, passage, max_balls_);
    if (progress == CarProgress::kRacing)
      return lanes_.put(halt.slot, car, dice, lanes_.games[halt.slot]);
    end_phase(number_, progress, finish);
    lanes_.remove(halt.slot);
  }

  Lanes lanes_;
  std::size_t number_;
  const Phase& phase_;
  double max_balls_;
  LaneRules rules_;
  std::vector<RaceFinish>& finishes_;
  std::size_t waiting_ = 0;  ///< The first game that has not been admitted.
  std::vector<Halt> halts_;
  std::vector<std::size_t> over_;
};

}  // namespace

std::vector<RaceFinish> play_batch(const Course& course, const StreamAddress& address,
                                   std::size_t games, Kept kept, const SimulationOptions& options) {
  std::vector<RaceFinish> finishes(games, {.car = course.start()});
  for (std::size_t phase = 0; phase < course.phases().size(); ++phase) {
    PhaseOnLanes(course, phase, kept, static_cast<double>(options.max_turns), finishes)
        .play(seeds_of(address, phase, games), options.stop);
  }
  return finishes;
}

RaceFinish play_alone(const Course& course, const StreamAddress& address,
                      const SimulationOptions& options, const BallVisitor& visit) {
  RaceFinish finish{.car = course.start()};
  for (std::size_t phase = 0;
       phase < course.phases().size() && finish.end == CarProgress::kPhaseOver; ++phase) {
    const std::vector<std::uint64_t> seeds = seeds_of(address, phase, 1);
    Dice dice{seeds[0], seeds[1]};
    CarProgress progress = CarProgress::kRacing;
    while (progress == CarProgress::kRacing) {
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
