#pragma once

#include <set>
#include <string>

#include "input/config/config.h"
#include "input/sweep/grid.h"
#include "methods/catalog.h"

// Each check throws InputError about a name that would have no effect.
namespace oddsmith {

using NameSet = std::set<std::string, std::less<>>;

void check_axis_names(const Grid& grid, const Config& config, const Family& family);

/// An axis that nothing reads would give a column of equal numbers.
void check_axes_are_read(const Grid& grid, const Config& config, const Family& family,
                         const NameSet& read);

/// The same for `--set`.
void check_settings_are_read(const Config& config, const Family& family, const NameSet& read);

/// A script has defaults for its parameters, which would hide a misspelt name in `[params]`. This
/// only warns, since a `--set` may have replaced the name's one reader.
std::vector<std::string> unread_parameter_warnings(const Config& config, const Family& family,
                                                   const NameSet& read);

}  // namespace oddsmith
