#pragma once

#include <set>
#include <string>

#include "input/config/config.h"
#include "input/sweep/grid.h"
#include "methods/catalog.h"

// Each of these throws InputError about a name that would have no effect.
namespace oddsmith {

using NameSet = std::set<std::string, std::less<>>;

void check_axis_names(const Grid& grid, const Config& config, const Family& family);

/// An axis that nothing reads would give a column of equal numbers.
void check_axes_are_read(const Grid& grid, const Config& config, const Family& family,
                         const NameSet& read);

/// The same for `--set`, and for the `[params]` of a script.
void check_settings_are_read(const Config& config, const Family& family, const NameSet& read);

}  // namespace oddsmith
