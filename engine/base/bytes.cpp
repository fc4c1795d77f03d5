#include "base/bytes.h"

namespace oddsmith {

std::string_view ByteReader::take(std::uint64_t count) {
  if (count > rest_.size()) throw Damaged("saved work is cut short");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

}  // namespace oddsmith
