#pragma once

#include <string_view>

#include "table/header.h"
#include "table/sheet.h"

namespace oddsmith::table {

/// Reads a CSV or TSV file, in the encoding and with the delimiter that show the wanted headers.
Sheet read_delimited(std::string_view bytes, const HeaderSearch& search, const Source& source,
                     const Location& file);

}  // namespace oddsmith::table
