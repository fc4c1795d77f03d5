#pragma once

#include "run/job.h"
#include "store/layout.h"

namespace oddsmith {

/// The result file of `job`, which outlives the layout. Throws InputError if no file can hold it.
Layout layout_of(const Job& job);

}  // namespace oddsmith
