#include "models/die.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "input/config/toml.h"

namespace oddsmith {
namespace {

constexpr std::int64_t kMaxPips = 1'000'000'000;
constexpr std::int64_t kMaxListedDice = 100;
/// Pairs of faces that adding up several dice may take.
constexpr std::size_t kMaxPairs = 10'000'000;

/// Like Expr::whole, for a number that may read the variables of a state.
std::int64_t whole_in_state(const Expr& expr, const Tape& tape, Variables variables,
                            std::string_view what, std::int64_t low, std::int64_t high) {
  if (!expr.reads_variables()) return expr.whole(tape.inputs(), what, low, high);
  const Expr value = Expr::literal(expr(tape.inputs(), variables), expr.location());
  return value.whole(tape.inputs(), what, low, high);
}

std::vector<Face> merge_equal(const std::vector<Face>& faces, Tape& tape) {
  std::map<std::int64_t, Term> totals;
  for (const Face& face : faces) totals[face.pips] = tape.add(totals[face.pips], face.chance);
  std::vector<Face> merged;
  merged.reserve(totals.size());
  for (const auto& [pips, chance] : totals) merged.push_back({pips, chance});
  return merged;
}

std::vector<Face> sum_of(const std::vector<Face>& first, const std::vector<Face>& second,
                         Tape& tape) {
  std::vector<Face> pairs;
  pairs.reserve(first.size() * second.size());
  for (const Face& a : first) {
    for (const Face& b : second) {
      const Term chance = tape.multiply(a.chance, b.chance);
      if (tape.sign(chance) > 0) pairs.push_back({a.pips + b.pips, chance});
    }
  }
  return merge_equal(pairs, tape);
}

template <typename Number>
void list_faces(const TotalsOf<Number>& totals, std::vector<Face>& faces) {
  faces.clear();
  std::int64_t pips = totals.lowest;
  for (const Number& number : totals.chances) {
    if (const Term chance{number}; chance.value > 0) faces.push_back({pips, chance});
    ++pips;
  }
}

/// `totals` are those of `dice` rolled `times` times.
void list_faces(const DiceNotation& dice, std::int64_t times, const DiceTotals& totals,
                const Location& location, Tape& tape, std::vector<Face>& faces) {
  const bool endless = totals.endless_below || totals.endless_above;
  if (tape.for_fractions() && !endless) {
    return list_faces(totals_of(dice, times, location, tape), faces);
  }
  list_faces(totals, faces);
  const std::int64_t offset = endless ? tape.cut_tail() : 0;
  if (offset == 0) return;
  if (totals.endless_above) faces.push_back({totals.highest() + offset, faces.back().chance});
  if (totals.endless_below) faces.insert(faces.begin(), {totals.lowest - offset, faces[0].chance});
}

}  // namespace

Die::Die(std::string_view notation, const Location& location)
    : name_(notation), location_(location) {
  read_notation(notation);
}

Die::Die(const Value& value, Scope& scope, const Locals& locals) : location_(value.location) {
  if (value.type == Value::Type::kText) {
    name_ = value.text;
    read_notation(value.text);
  } else if (value.type == Value::Type::kTable) {
    value.allow_only({"sides", "count", "faces", "weights", "die"});
    name_ = write_inline(value);
    count_ = scope.number_or(value, "count", 1, Use::kShape, locals);
    read_faces(value, scope, locals);
  } else {
    value.refuse("\"d6\", \"2d6+1\", { sides, count } or { faces, weights }");
  }
  const auto is_d66 = [](const DicePool& pool) { return pool.top_face == 66; };
  if (notation_ && std::ranges::any_of(notation_->pools, is_d66)) {
    scope.note(location_.text() +
               ": warning: `d66` is one die of 66 sides; for tens and units from 11 to 66, roll "
               "two d6 and use `10 * tens + units`");
  }
}

void Die::read_notation(std::string_view notation) {
  notation_ = parse_dice(notation, location_);
  totals_ = std::make_shared<DiceTotals>(totals_of(*notation_, 1, location_));
}

void Die::read_faces(const Value& table, Scope& scope, const Locals& locals) {
  const Value* sides = table.find("sides");
  const Value* faces = table.find("faces");
  const Value* weights = table.find("weights");
  const bool lists_faces = sides != nullptr || faces != nullptr || weights != nullptr;
  if (const Value* die = table.find("die")) {
    if (!lists_faces) return read_notation(die->as_text());
    throw InputError(die->location, "`die` gives the faces, so only `count` goes with it");
  }
  if (sides != nullptr && faces != nullptr) {
    throw InputError(faces->location, "a die has `sides` or `faces`, not both");
  }
  if (!lists_faces) table.require("sides", "6");
  if (weights != nullptr) weights_ = scope.numbers(*weights, Use::kSlot, locals);
  if (faces != nullptr) pips_ = scope.numbers(*faces, Use::kShape, locals);
  if ((faces != nullptr && pips_.empty()) || (weights != nullptr && weights_.empty())) {
    throw InputError(location_, "a die needs at least one face, and a weight for each");
  }
  if (faces != nullptr) return;
  sides_ = sides != nullptr ? scope.number(*sides, Use::kShape, locals)
                            : Expr::literal(static_cast<double>(weights_.size()), location_);
}

bool Die::reads_variable(std::size_t index) const {
  const auto reads = [&](const Expr& expr) { return expr.reads_variable(index); };
  return (count_ && reads(*count_)) || (sides_ && reads(*sides_)) ||
         std::ranges::any_of(pips_, reads) || std::ranges::any_of(weights_, reads);
}

void Die::single_faces(Tape& tape, std::vector<Face>& faces, Variables variables) const {
  const std::size_t size = sides_
                               ? static_cast<std::size_t>(whole_in_state(
                                     *sides_, tape, variables, "the number of sides", 1, kMaxSides))
                               : pips_.size();
  if (!weights_.empty() && weights_.size() != size) {
    throw InputError(location_, "the die has {} but {}; give one weight for each face",
                     counted(size, "face"), counted(weights_.size(), "weight"));
  }
  faces.clear();
  faces.reserve(size);
  Term total;
  for (std::size_t i = 0; i < size; ++i) {
    const std::int64_t pips =
        sides_ ? static_cast<std::int64_t>(i + 1)
               : whole_in_state(pips_[i], tape, variables, "a face", -kMaxPips, kMaxPips);
    const Term weight = weights_.empty() ? Term{1} : tape.term(weights_[i], variables);
    if (tape.sign(weight) < 0) {
      throw InputError(weights_[i].location(), "face {} has the weight {}; it must be 0 or more",
                       pips, readable(weight.value));
    }
    if (weight.value > 0) faces.push_back({pips, weight});
    total = weights_.empty() ? Term{total.value + 1} : tape.add(total, weight);
  }
  if (faces.empty()) {
    throw InputError(location_, "every weight of the die is 0; at least one must be above 0");
  }
  for (Face& face : faces) {
    face.chance = tape.divide(face.chance, total);
    if (tape.sign(face.chance) > 0) continue;
    throw InputError(location_, "the die's weights are too large or too far apart to compute with");
  }
  const auto out_of_order = [](const Face& a, const Face& b) { return a.pips >= b.pips; };
  if (std::ranges::adjacent_find(faces, out_of_order) != faces.end())
    faces = merge_equal(faces, tape);
}

void Die::add_up(std::int64_t count, Tape& tape, std::vector<Face>& faces) const {
  const std::vector<Face> single = faces;
  std::size_t pairs = 0;
  for (std::int64_t added = 1; added < count; ++added) {
    pairs += faces.size() * single.size();
    if (pairs > kMaxPairs) {
      throw InputError(location_,
                       "adding up these dice passes the limit of {} pairs of faces; use fewer "
                       "dice or sides",
                       with_commas(kMaxPairs));
    }
    faces = sum_of(faces, single, tape);
  }
}

void Die::faces(Tape& tape, std::vector<Face>& faces, Variables variables) const {
  if (!count_) return list_faces(*notation_, 1, *totals_, location_, tape, faces);
  const bool is_listed = !pips_.empty() || !weights_.empty();
  const std::int64_t count = whole_in_state(*count_, tape, variables, "the number of dice", 0,
                                            is_listed ? kMaxListedDice : kMaxDiceInPool);
  if (count == 0) return faces.assign(1, {0, Term{1}});
  if (is_listed) {
    single_faces(tape, faces, variables);
    if (count > 1) add_up(count, tape, faces);
    return;
  }
  const DiceNotation dice =
      sides_ ? DiceNotation{{{.top_face = whole_in_state(*sides_, tape, variables,
                                                         "the number of sides", 1, kMaxSides)}}}
             : notation_.value();
  list_faces(dice, count, totals_of(dice, count, location_), location_, tape, faces);
}

}  // namespace oddsmith
