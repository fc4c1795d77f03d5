#include "store/bytes.h"

#include <xxhash.h>

namespace oddsmith {

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string_view ByteReader::take(std::uint64_t count) {
  if (count > rest_.size()) throw Damaged("saved work is cut short");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

}  // namespace oddsmith
