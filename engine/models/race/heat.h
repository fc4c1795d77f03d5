#pragma once

#include <functional>
#include <vector>

#include "models/race/course.h"
#include "simulate/options.h"
#include "simulate/random.h"

namespace oddsmith::race {

/// How one race went.
struct Finish {
  Car car;
  Progress end = Progress::kPhaseOver;
  double warm_up = kNaN;  ///< NaN if the first phase was cut off.
};

/// The sums over time that the lanes must keep. They are undefined in a Finish otherwise.
struct Kept {
  bool band = false;
  bool swing = false;
};

/// Plays the first `games` races at `address` on SIMD lanes. The address's purpose, which is under
/// 2^16, tells apart the heats of a block. Throws InputError and Stopped.
std::vector<Finish> play_heat(const Course& course, const StreamAddress& address, std::size_t games,
                              Kept kept, const SimulationOptions& options);

using BallVisitor = std::function<void(std::size_t phase, const Ball&, const Passage&, const Car&)>;

/// The first of those races, without lanes. `visit` sees every ball, and the car after it.
Finish play_alone(const Course& course, const StreamAddress& address,
                  const SimulationOptions& options, const BallVisitor& visit);

}  // namespace oddsmith::race
