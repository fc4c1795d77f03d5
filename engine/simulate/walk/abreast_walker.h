#pragma once

#include "simulate/walk/track.h"
#include "simulate/walker.h"

namespace oddsmith::walk {

/// A walker that moves many games in turn, so that no move waits for the memory reads of the one
/// before. It plays one seat. Null if the track has long stays or is over at its start, or if a
/// question is about more than how games end.
std::unique_ptr<Walker> abreast_walker(std::shared_ptr<const Track> track,
                                       const Questions& questions,
                                       const SimulationOptions& options);

}  // namespace oddsmith::walk
