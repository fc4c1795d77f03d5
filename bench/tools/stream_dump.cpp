// Writes the simulator's random words to standard output without end, for a test battery:
//
//   stream_dump [SEED] | dieharder -g 200 -a
//
// The streams of neighbouring points and blocks take turns word by word, so that a likeness between
// them shows as a flaw in the whole. Each is read for as long as a block of board games reads it.

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "simulate/random.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kPoints = 4;
constexpr std::uint64_t kBlocks = 4;
constexpr std::size_t kWordsPerStream = 40'960;

/// The words of kPoints points and kBlocks blocks from those of `first` on, interleaved.
void interleave(const StreamAddress& first, std::vector<std::uint64_t>& words) {
  std::vector<RandomStream> streams;
  for (std::uint64_t point = first.point; point < first.point + kPoints; ++point) {
    for (std::uint64_t block = first.block; block < first.block + kBlocks; ++block) {
      streams.emplace_back(StreamAddress{.seed = first.seed, .point = point, .block = block});
    }
  }
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = streams[i % (kPoints * kBlocks)].next();
}

}  // namespace
}  // namespace oddsmith

int main(int argc, char** argv) {
  using namespace oddsmith;
  constexpr std::uint64_t kBlocksPerPoint = 64;
  StreamAddress first{.seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1};
  std::vector<std::uint64_t> words(kPoints * kBlocks * kWordsPerStream);
  do {
    interleave(first, words);
    first.block = (first.block + kBlocks) % kBlocksPerPoint;
    if (first.block == 0) first.point += kPoints;
  } while (std::fwrite(words.data(), sizeof(words[0]), words.size(), stdout) == words.size());
  return 0;
}
