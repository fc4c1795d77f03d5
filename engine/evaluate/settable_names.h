#pragma once

#include <string>
#include <vector>

#include "input/config/config.h"
#include "methods/catalog.h"

namespace oddsmith {

bool is_model_key(std::string_view name, const Family& family);

/// The model keys and parameters, declared or not, that the table file of `points` could set.
std::vector<std::string> settable_names(const Config& config, const Family& family,
                                        const Value& points);

/// The parameters that the model declares itself.
std::vector<OwnParameter> own_parameters(const Config& config, const Family& family);
std::vector<OwnParameter> own_parameters(const Value& model, const Family& family, Files& files);

}  // namespace oddsmith
