#pragma once

#include <functional>
#include <vector>

#include "models/race/course.h"
#include "simulate/options.h"
#include "simulate/random.h"

namespace oddsmith::race {

/// How one race went.
struct RaceFinish {
  Car car;
  CarProgress end = CarProgress::kPhaseOver;
  double warm_up = kNaN;  ///< NaN if the first phase was cut off.
};

/// The sums over time that the lanes must keep. They are undefined in a RaceFinish otherwise.
struct Kept {
  bool band = false;
  bool swing = false;
};

/// Plays the first `games` races at `address` on SIMD lanes. The address's purpose, which is under
/// 2^16, tells apart the batches of a block. Throws InputError and Stopped.
std::vector<RaceFinish> play_batch(const Course& course, const StreamAddress& address,
                                   std::size_t games, Kept kept, const SimulationOptions& options);

using BallVisitor = std::function<void(std::size_t phase, const Ball&, const Passage&, const Car&)>;

/// The first of those races, without lanes. `visit` sees every ball, and the car after it.
RaceFinish play_alone(const Course& course, const StreamAddress& address,
                      const SimulationOptions& options, const BallVisitor& visit);

}  // namespace oddsmith::race
