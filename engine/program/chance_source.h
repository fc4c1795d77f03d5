#pragma once

#include <map>
#include <vector>

#include "program/game_random.h"
#include "program/machine.h"
#include "program/sampler.h"

namespace oddsmith::program {

class GuidedDraws;

/// Makes the draws of games at one point, with the bits that program/game_random.h lays down.
class ChanceSource {
 public:
  ChanceSource(const Bytecode& bytecode, Inputs inputs);

  /// Does the draw that the machine is at, and leaves it there. Gives the number of ways into which
  /// the Generator would split a move at once, or for a shuffle at the first card. Throws Fault.
  double draw(Machine& machine) { return guided_ ? draw_guided(machine) : draw_unguided(machine); }
  double draw_unguided(Machine& machine);
  /// From now on `guide`, which outlives this, decides the draws.
  void follow(const Bytecode& bytecode, DrawGuide& guide);
  const FaceTable& faces_of(std::size_t die, std::span<const Word> arguments);

  GameRandom random;

 private:
  std::size_t draw_weighted(const Heap& heap, Word weights);
  std::size_t draw_case(std::span<const Word> chances, std::size_t rest);
  double draw_guided(Machine& machine);
  void shuffle(Heap& heap, Word list);
  /// Gives the number of different hands.
  double sample(Heap& heap, Word list, std::size_t count);

  const Program* program_;
  std::vector<double> inputs_;
  /// By die and arguments.
  std::vector<std::map<std::vector<Word>, FaceTable>> faces_;
  std::size_t face_count_ = 0;
  std::vector<Word> arguments_;
  std::vector<double> sums_;
  std::shared_ptr<GuidedDraws> guided_;
};

}  // namespace oddsmith::program
