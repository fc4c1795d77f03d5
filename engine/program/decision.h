#pragma once

#include <span>
#include <vector>

#include "program/chance_source.h"

/// A decision is an instruction at which a game can go one way or another: a comparison; a `min` or
/// `max`, which takes one of its operands; a lookup, which reads one of a list's records; or a
/// product with a constant, as in `won * PRIZE`, which is 0 or not.
namespace oddsmith::program {

/// A way that a decision is to go.
struct WantedBranch {
  std::uint32_t pc = 0;
  /// The position of a lookup. Otherwise 1 if the comparison holds, the second operand is taken, or
  /// the product is not 0.
  Word way = 0;
  /// If there is one, the decision counts only where this operand has the value `key`. That tells
  /// apart the rows of a table of prizes in a loop over them.
  Register keyed = kNone;
  Word key = 0;
  /// A lookup counts only in a list whose wanted record is at least this large in size.
  double least_record = 0;

  bool is_at(const Machine& machine) const;
  bool operator==(const WantedBranch&) const = default;
};

// The machine is at a decision.

/// The way that it goes by itself. Throws Fault.
Word way_of(const Machine& machine);
/// The position of a lookup, the factor that varies, or else the first operand less the second.
double gap_of(const Machine& machine);
/// What a lookup would read there, as a number.
double value_at(const Machine& machine, std::size_t position);

/// Makes the decisions and draws of games after their prologue, within a budget of work.
class DecisionWatcher {
 public:
  DecisionWatcher(const Bytecode& bytecode, std::int64_t work);
  virtual ~DecisionWatcher() = default;

  /// Null if the game did not end, broke, as a forced one may, or was left.
  const PlayedGame* play(Sampler& sampler, const GameSeed& seed);

  // For the Sampler:

  /// It has kOnTape for each decision, draw and kHead.
  std::span<const Instruction> code() const { return code_; }
  /// Does such an instruction, or gives false to leave the game.
  bool step(Machine& machine, ChanceSource& chance);
  /// Leaves the game once no work is left.
  void spend(std::int64_t steps);

  std::int64_t work_left;  ///< In decisions, draws and passes.

 protected:
  /// Gives the way to go, instead of `way`.
  virtual Word decide(const Machine& machine, Word way) = 0;
  /// Like ChanceSource::draw.
  virtual void draw(Machine& machine, ChanceSource& chance);
  /// A round of a loop that draws begins. False leaves the game.
  virtual bool begin_round(std::uint32_t head) = 0;

 private:
  std::vector<Instruction> code_;
  std::size_t endings_;
};

}  // namespace oddsmith::program
