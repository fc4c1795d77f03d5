#pragma once

#include "methods/method.h"

namespace oddsmith::prism {

Game read_prism_game(const Value& model, Scope& scope);

}  // namespace oddsmith::prism
