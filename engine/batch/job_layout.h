#pragma once

#include "evaluate/study.h"
#include "results/store/layout.h"

namespace oddsmith {

/// The result file of `study`, which outlives the layout. Throws InputError if no file can hold it.
Layout layout_of(const Study& study);

}  // namespace oddsmith
