#pragma once

#include <functional>
#include <optional>
#include <string>

#include "program/machine.h"

/// A game in progress, in the source's words.
namespace oddsmith::program {

/// The value of a real's word, or nothing if it is not known. If empty, every word is a double.
using RealReader = std::function<std::optional<double>(Word)>;

/// The caption of the present instruction's statement, or "" if it has none.
std::string statement_text(const Machine& machine, const RealReader& read_real);

/// "line 7: 4", for the draw that the machine is at, once its target is set.
std::string draw_text(const Machine& machine, const RealReader& read_real);

/// The name's value, or nothing if none of its variables is set.
std::optional<std::string> value_text(const Machine& machine, const SourceName& name,
                                      const RealReader& read_real);

/// "gold = 3, deck = [?, ?]", of the names whose variables are set and that `is_shown` accepts.
std::string variables_text(const Machine& machine,
                           const std::function<bool(const SourceName&)>& is_shown);

/// Whether the name's value may change after the prologue.
bool changes_in_play(const Bytecode& bytecode, const SourceName& name);

/// Lets the front end throw the present fault in its own terms, if it has any.
void diagnose(const Machine& machine, Inputs inputs, const RealReader& read_real);

}  // namespace oddsmith::program
