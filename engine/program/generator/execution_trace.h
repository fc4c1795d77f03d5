#pragma once

#include <vector>

#include "program/generator/symbols.h"
#include "program/machine.h"

namespace oddsmith::program {

/// The instructions that the expansion of one state ran, with their operands.
class ExecutionTrace {
 public:
  /// As Machine::run, but one instruction at a time. Throws TooLarge if there are very many.
  void run(Machine& machine, std::span<const Instruction> code, const Symbols& symbols);

  /// Whether both took the same branches, and only added, scaled and compared the numbers in which
  /// they differ. Every state on the line between their two states then takes those branches too.
  bool is_affine_with(const ExecutionTrace& other, const Bytecode& bytecode) const;

 private:
  struct Executed {
    std::uint32_t pc;
    std::vector<double> operands;  ///< NaN for a draw that is only compared.
  };

  std::vector<Executed> executed_;
  std::vector<Instruction> stops_;
};

}  // namespace oddsmith::program
