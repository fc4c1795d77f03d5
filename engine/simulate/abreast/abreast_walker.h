#pragma once

#include "simulate/walk/track.h"
#include "simulate/walker.h"

namespace oddsmith::abreast {

/// A walker for one seat that moves many games side by side on SIMD lanes, with any chances and
/// costs. Null unless the track has a LeapTable and the questions are only about how games end.
std::unique_ptr<Walker> abreast_walker(const walk::Track& track, const Questions& questions,
                                       const SimulationOptions& options);

}  // namespace oddsmith::abreast
