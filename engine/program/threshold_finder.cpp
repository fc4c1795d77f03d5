#include "program/threshold_finder.h"

#include <algorithm>

#include "base/numbers.h"
#include "program/comparison.h"

namespace oddsmith::program {
namespace {

// How far a game is played on.
constexpr int kStopsAhead = 512;
constexpr int kDrawsAhead = 6;
constexpr std::int64_t kPassesAhead = 1000;
// In stops of the machine.
constexpr std::uint64_t kWorkOfASearch = 300'000;
constexpr std::uint64_t kWorkOfAllSearches = 600'000;

}  // namespace

ThresholdFinder::ThresholdFinder(const Bytecode& bytecode, Inputs inputs)
    : code_(stopping_at(bytecode, compares_order)), chance_(bytecode, inputs) {}

std::vector<std::uint64_t> ThresholdFinder::find(const Machine& machine, std::uint64_t count,
                                                 const DrawValues& values) {
  struct Tried {
    std::uint64_t position;
    std::uint64_t course;
  };
  const std::uint64_t budget = std::min(work_ + kWorkOfASearch, kWorkOfAllSearches);
  if (work_ >= budget) return {};
  ahead_ = machine;
  const auto tried = [&](std::uint64_t position) {
    return Tried{position, course_of(machine, values(position))};
  };
  std::vector<std::uint64_t> thresholds;
  std::vector<std::pair<Tried, Tried>> ranges{{tried(0), tried(count - 1)}};
  while (!ranges.empty() && work_ < budget) {
    const auto [low, high] = ranges.back();
    ranges.pop_back();
    if (low.course == high.course) continue;
    if (low.position + 1 == high.position) {
      thresholds.push_back(high.position);
      continue;
    }
    const Tried middle = tried(low.position + (high.position - low.position) / 2);
    ranges.emplace_back(low, middle);
    ranges.emplace_back(middle, high);
  }
  return thresholds;
}

std::uint64_t ThresholdFinder::course_of(const Machine& machine, Word value) {
  constexpr std::size_t kWordsOfAStop = 32;
  Machine& ahead = *ahead_;
  ahead.registers = machine.registers;
  ahead.heap.reset_to(machine.heap);
  work_ += 1 + (machine.registers.size() + machine.heap.size()) / kWordsOfAStop;
  ahead.registers[machine.instruction().a] = value;
  ahead.pc = machine.pc + 1;
  ahead.fuel = kPassesAhead;
  ahead.stops_at_heads = ahead.stops_at_notes = false;
  chance_.random = GameRandom({mix_bits(1), mix_bits(2)});
  std::uint64_t course = 0;
  try {
    for (int stops = 0, draws = 0; stops < kStopsAhead && draws < kDrawsAhead; ++stops, ++work_) {
      ahead.run(code_);
      const Instruction& i = ahead.instruction();
      if (compares_order(i)) {
        course = mix_bits(course + static_cast<std::uint64_t>(sign_of_comparison(ahead) + 2));
        finish_comparison(ahead, comparison_holds(ahead));
      } else if (is_draw(i.op)) {
        work_ += static_cast<std::uint64_t>(std::min(chance_.draw(ahead), 1e3)) / kWordsOfAStop;
        ++draws;
        ++ahead.pc;
      } else if (i.op >= Opcode::kHead) {
        break;
      } else {
        ahead.step();
      }
    }
  } catch (const Fault&) {
    return ~course;
  }
  return course;
}

}  // namespace oddsmith::program
