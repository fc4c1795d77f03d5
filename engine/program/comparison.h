#pragma once

#include <functional>
#include <vector>

#include "program/machine.h"

/// For those who follow a game from one comparison to the next.
namespace oddsmith::program {

bool compares_order(const Instruction& i);
/// Whether such an instruction holds if its first operand less its second has this sign.
bool holds_at_sign(Opcode op, int sign);
/// Code on which a Machine stops at each instruction that `stops`.
std::vector<Instruction> stopping_at(const Bytecode& bytecode,
                                     const std::function<bool(const Instruction&)>& stops);

// The machine is at such an instruction.

/// -1, 0 or 1, as its first operand is below, at or above its second.
int sign_of_comparison(const Machine& machine);
bool comparison_holds(const Machine& machine);
/// Goes on as if it had that result.
void finish_comparison(Machine& machine, bool holds);

}  // namespace oddsmith::program
