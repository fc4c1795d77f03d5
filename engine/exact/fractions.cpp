#include "exact/fractions.h"

#include <map>

#include "exact/totals/reachability.h"
#include "expr/fraction.h"
#include "graph/reach.h"

namespace oddsmith {
namespace {

/// In units of about 10 ns. The work of a sum grows as the limbs to the power 1.5, for its gcd.
constexpr double kMaxWork = 1.5e9;

Fraction in_words(const mpq_class& x) { return {x.get_str(), x.get_d()}; }

/// Gaussian elimination by rows. The columns are the states in the order of their elimination,
/// then the endings, then the counters, so a row says where one visit to its state leads.
class Elimination {
 public:
  using Row = std::map<std::size_t, mpq_class>;

  Elimination(const StateGraph& graph, const Slots& slots, const StateMask& unknown,
              std::stop_token stop)
      : graph_(graph),
        slots_(slots),
        fractions_(slots.tape()),
        order_(find_components(graph, unknown).states),
        position_(graph.state_count(), kNowhere),
        stop_(std::move(stop)) {
    for (std::size_t i = 0; i < order_.size(); ++i) position_[index(order_[i])] = i;
  }

  std::size_t ending_column(std::size_t ending) const { return order_.size() + ending; }
  std::size_t counter_column(std::size_t counter) const {
    return ending_column(graph_.traits.ending_count) + counter;
  }

  /// The row of the start. The search for components begins there, so it is eliminated last.
  Row solve() {
    for (const StateId state : order_) rows_.push_back(reduced(row_of(state)));
    return rows_.back();
  }

 private:
  static constexpr std::size_t kNowhere = ~std::size_t{0};

  Row row_of(StateId state) {
    Row row;
    mpq_class total;
    for (const Edge& edge : graph_.edges_of(state)) {
      const mpq_class chance = fractions_(slots_.chance(edge.slot));
      add(total, chance);
      if (graph_.has_ended(edge.to))
        add(row[ending_column(index(graph_.endings[index(edge.to)]))], chance);
      if (position_[index(edge.to)] != kNowhere) add(row[position_[index(edge.to)]], chance);
      for (std::size_t c = 0; c < slots_.counter_count(); ++c) {
        add(row[counter_column(c)], chance * fractions_(slots_.cost(c, edge.slot)));
      }
    }
    if (total != 1) {
      throw NoFraction(
          "some chances add up to 1 only after rounding; write them as fractions such as \"1/3\"");
    }
    return row;
  }

  Row reduced(Row row) {
    const std::size_t own = rows_.size();
    while (row.begin()->first < own) {
      throw_if_stopped(stop_);
      const auto first = row.extract(row.begin());
      for (const auto& [column, value] : rows_[first.key()])
        add(row[column], first.mapped() * value);
    }
    const auto stay = row.extract(own);
    if (stay.empty()) return row;
    if (stay.mapped() == 1) throw NoFraction("a chance is above 0 only through rounding");
    const mpq_class leave = 1 - stay.mapped();
    for (auto& [column, value] : row) value /= leave;
    return row;
  }

  void add(mpq_class& sum, const mpq_class& term) {
    sum += term;
    const auto limbs =
        static_cast<double>(mpz_size(sum.get_num_mpz_t()) + mpz_size(sum.get_den_mpz_t()));
    work_ += 100 + 3 * limbs * std::sqrt(limbs);
    if (work_ > kMaxWork) throw NoFraction("the game is too large to solve in fractions");
  }

  const StateGraph& graph_;
  const Slots& slots_;
  Fractions fractions_;
  std::vector<StateId> order_;
  std::vector<std::size_t> position_;
  std::vector<Row> rows_;
  std::stop_token stop_;
  double work_ = 0;
};

FractionAnswers answers_of(const StateGraph& graph, const Slots& slots,
                           const std::stop_token& stop) {
  const Reachability reachability(graph);
  Elimination elimination(graph, slots, reachability.live, stop);
  Elimination::Row row;
  if (reachability.live[index(graph.start)] != 0) row = elimination.solve();
  if (graph.has_ended(graph.start))
    row[elimination.ending_column(index(graph.endings[index(graph.start)]))] = 1;

  FractionAnswers answers;
  mpq_class finish;
  for (std::size_t e = 0; e < graph.traits.ending_count; ++e) {
    finish += row[elimination.ending_column(e)];
    answers.endings.push_back(in_words(row[elimination.ending_column(e)]));
  }
  answers.finish = in_words(finish);
  if (!reachability.surely_ends) answers.means.push_back({"inf", kInfinity});
  for (std::size_t c = 0; reachability.surely_ends && c < slots.counter_count(); ++c) {
    answers.means.push_back(in_words(row[elimination.counter_column(c)]));
  }
  return answers;
}

}  // namespace

FractionAnswers solve_in_fractions(const StateGraph& graph, const Slots& slots,
                                   const std::stop_token& stop) {
  if (slots.tape().has_cut_tail()) return {.obstacle = "exploding dice have endlessly many totals"};
  try {
    return answers_of(graph, slots, stop);
  } catch (const NoFraction& obstacle) {
    return {.obstacle = obstacle.what()};
  }
}

}  // namespace oddsmith
