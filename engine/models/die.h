#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/tape.h"
#include "input/config/scope.h"
#include "models/die_totals.h"

namespace oddsmith {

struct Face {
  std::int64_t pips;
  Term chance;
};

/// A roll: notation such as `"4d6kh3"`, or `{ sides, count }`, `{ faces, weights, count }` or
/// `{ die, count }`, whose numbers may read parameters and variables.
class Die {
 public:
  Die(const Value& value, Scope& scope, const Locals& locals = {});
  Die(std::string_view notation, const Location& location);

  /// Replaces `faces` by the totals that can come up at the tape's point, the lowest first.
  /// The endless tail of exploding dice is cut off, which the tape then knows.
  void faces(Tape& tape, std::vector<Face>& faces, Variables variables = {}) const;
  /// The totals of plain notation, which are the same everywhere. Null for the other forms.
  const DiceTotals* totals() const { return count_ ? nullptr : totals_.get(); }
  bool reads_variable(std::size_t index) const;
  /// As the config wrote it.
  const std::string& name() const { return name_; }

 private:
  void read_notation(std::string_view notation);
  void read_faces(const Value& table, Scope& scope, const Locals& locals);
  void single_faces(Tape& tape, std::vector<Face>& faces, Variables variables) const;
  void add_up(std::int64_t count, Tape& tape, std::vector<Face>& faces) const;

  std::string name_;
  Location location_;
  std::optional<Expr> count_;
  std::optional<DiceNotation> notation_;
  std::shared_ptr<const DiceTotals> totals_;  ///< Of `notation_`, rolled once.
  std::optional<Expr> sides_;
  std::vector<Expr> pips_;
  std::vector<Expr> weights_;
};

}  // namespace oddsmith
