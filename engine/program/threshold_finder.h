#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "program/chance_source.h"

namespace oddsmith::program {

/// Finds the values of a draw at which the game takes another course, such as the one chance in a
/// million of `random() < 1e-6` or of `randint(1, 10**6) == 777`. It plays a little way on from the
/// draw, notes the sign of every comparison, and bisects between values whose signs differ.
class ThresholdFinder {
 public:
  /// The value of the draw at each of some positions, rising.
  using DrawValues = std::function<Word(std::uint64_t)>;

  ThresholdFinder(const Bytecode& bytecode, Inputs inputs);

  /// `machine` is at the draw. Gives positions below `count` whose course differs from that of the
  /// one before. It finds fewer, and at last none, as its budget of work runs out.
  std::vector<std::uint64_t> find(const Machine& machine, std::uint64_t count,
                                  const DrawValues& values);

 private:
  /// A hash of the comparisons that follow if the draw gives `value`.
  std::uint64_t course_of(const Machine& machine, Word value);

  std::vector<Instruction> code_;  ///< Stops at each comparison.
  ChanceSource chance_;
  std::optional<Machine> ahead_;
  std::uint64_t work_ = 0;
};

}  // namespace oddsmith::program
