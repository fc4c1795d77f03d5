#pragma once

#include "methods/method.h"
#include "models/prism/prism_model.h"

namespace oddsmith::prism {

Game read_prism_game(const Value& model, Scope& scope);

}  // namespace oddsmith::prism
