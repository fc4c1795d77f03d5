#include "methods/loot/formula/pool_length.h"

#include <algorithm>
#include <numeric>

#include "methods/loot/formula/contour.h"
#include "methods/loot/formula/inclusion_exclusion.h"
#include "methods/loot/formula/repeated_length.h"
#include "models/loot/graph_size.h"

namespace oddsmith::loot {
namespace {

constexpr double kMostChainWork = 2e6;
constexpr std::size_t kMostChainTurns = 10'000'000;
constexpr double kRareInATurn = 1e-4;

/// Each kind waits for its drops on its own: a product of negative binomial distributions.
class IndependentLength final : public PoolLength {
 public:
  IndependentLength(const Pool& pool, WorkBudget& budget)
      : pool_(pool, budget), draws_(static_cast<double>(pool.draws)), budget_(&budget) {}

  double log_done(double turns) override {
    budget_->spend(pool_.pass_steps);
    double sum = 0;
    for (const Wanted& shortfall : pool_.shortfalls)
      sum += shortfall.kinds * log_kind_done(shortfall, turns * draws_);
    return sum;
  }

  void endings(double turn, std::span<double> chances) override {
    budget_->spend(2 * pool_.pass_steps);
    const Wanted& shortfall = pool_.shortfalls.front();
    chances[0] = 0;
    if (turn < 1) return;
    const double log_others =
        shortfall.kinds == 1 ? 0 : (shortfall.kinds - 1) * log_kind_done(shortfall, turn);
    fill_window(window_, count_of(shortfall, turn - 1), shortfall.needed, Side::kOneShort);
    chances[0] = shortfall.chance * std::exp(window_.log_total + log_others);
  }

 private:
  Count count_of(const Wanted& shortfall, double draws) const {
    return Count::binomial(draws, shortfall.chance, pool_.nothing);
  }
  double log_kind_done(const Wanted& shortfall, double draws) {
    return probabilities_of(window_, count_of(shortfall, draws), shortfall.needed).log_done;
  }

  WantedPool pool_;
  double draws_;
  WorkBudget* budget_;
  CountWindow window_;
};

class ExclusiveLength final : public PoolLength {
 public:
  ExclusiveLength(const Pool& pool, WorkBudget& budget)
      : pool_(pool, budget), draws_(static_cast<double>(pool.draws)), contour_(pool_, budget) {}

  double log_done(double turns) override { return contour_.log_done(turns * draws_); }
  void endings(double turn, std::span<double> chances) override { contour_.endings(turn, chances); }

 private:
  WantedPool pool_;
  double draws_;
  Contour contour_;
};

/// Follows the chain of a small distinct or joint pool, turn by turn.
class ChainLength final : public PoolLength {
 public:
  ChainLength(const Pool& pool, WorkBudget& budget)
      : chain_(chain_of(pool, budget)), budget_(&budget) {
    for (const CountChain::Transitions& row : chain_.rows) {
      turn_steps_ += static_cast<double>(row.moves.size() + 1) / 2;
      if (!row.moves.empty()) slowest_ = std::min(slowest_, row.leave);
    }
    if (-std::log(kNegligible) / slowest_ > static_cast<double>(kMostChainTurns)) {
      throw TooLarge("the formula cannot follow so rare a drop {}", pool.rule == Pool::Rule::kJoint
                                                                        ? "that comes with others"
                                                                        : "under `distinct`");
    }
    mass_.resize(chain_.rows.size());
    mass_.front() = 1;
    endings_.resize(pool.item_classes.size());
  }

  double log_done(double turns) override {
    return reach(turns) ? log_done_[static_cast<std::size_t>(turns)] : 0;
  }

  void endings(double turn, std::span<double> chances) override {
    std::ranges::fill(chances, 0);
    if (!reach(turn)) return;
    std::copy_n(&endings_[static_cast<std::size_t>(turn) * chances.size()], chances.size(),
                chances.begin());
  }

 private:
  static constexpr double kNegligible = 1e-40;

  /// Returns false if the pool is as good as complete by then.
  bool reach(double turns) {
    while (static_cast<double>(log_done_.size()) <= turns) {
      if (log_done_.back() > -kNegligible) return false;
      if (log_done_.size() > kMostChainTurns) throw TooLarge("the formula would take too long");
      play_turn();
    }
    return true;
  }

  void play_turn() {
    budget_->spend(turn_steps_);
    const std::size_t first_ending = endings_.size();
    endings_.resize(first_ending + chain_.rows.front().missing.size());
    // Moves lead to later states, so going backwards no mass moves twice.
    for (std::size_t state = mass_.size() - 1; state-- > 0;) {
      const CountChain::Transitions& row = chain_.rows[state];
      const double mass = mass_[state] < 1e-200 ? 0 : mass_[state];
      mass_[state] = row.leave < 0.5 ? mass - mass * row.leave : mass * row.stay;
      if (mass == 0) continue;
      for (const CountChain::Move& move : row.moves) mass_[move.to] += mass * move.chance;
      for (std::size_t s = 0; row.complete > 0 && s < row.missing.size(); ++s) {
        endings_[first_ending + s] += mass * row.complete * row.missing[s];
      }
    }
    const double done = mass_.back();
    const double left = std::reduce(mass_.begin(), mass_.end() - 1);
    budget_->allow_error(std::abs(done + left - 1));
    log_done_.push_back(done < left ? std::log(done) : std::log1p(-left));
  }

  CountChain chain_;
  WorkBudget* budget_;
  double turn_steps_ = WorkBudget::kLogSteps;
  double slowest_ = 1;                        ///< The least chance of leaving a state.
  std::vector<double> mass_;                  ///< By state.
  std::vector<double> log_done_{-kInfinity};  ///< By turn.
  std::vector<double> endings_;               ///< By turn, then by class.
};

bool has_rare_drop(const Pool& pool) {
  return std::ranges::any_of(pool.item_classes, [&](const ItemClass& item_class) {
    return !item_class.shortfalls.empty() &&
           item_class.chance.value * static_cast<double>(pool.draws) < kRareInATurn;
  });
}

std::unique_ptr<PoolLength> length_of(const Pool& pool, WorkBudget& budget) {
  if (pool.rule == Pool::Rule::kIndependent)
    return std::make_unique<IndependentLength>(pool, budget);
  if (pool.rule == Pool::Rule::kExclusive) return std::make_unique<ExclusiveLength>(pool, budget);
  if (pool.rule == Pool::Rule::kJoint) return std::make_unique<ChainLength>(pool, budget);
  const bool small = estimate_graph({&pool, 1}).whole_turn_work() <= kMostChainWork;
  if (needs_one_drop_of_each(pool) && (!small || has_rare_drop(pool)))
    return by_inclusion_exclusion(pool, budget);
  if (small) return std::make_unique<ChainLength>(pool, budget);
  throw TooLarge("there is no formula for several copies of so many kinds under `distinct`");
}

}  // namespace

CountChain chain_of(const Pool& pool, const WorkBudget& budget) {
  if (estimate_graph({&pool, 1}).whole_turn_work() > kMostChainWork)
    throw TooLarge("there is no formula for so many items that can drop together");
  return {{&pool, 1}, budget.stop()};
}

TableLength::TableLength(std::span<const Pool> pools, std::span<const RepeatedPools> repeated,
                         WorkBudget& budget) {
  for (const Pool& pool : pools) {
    pools_.push_back(length_of(pool, budget));
    class_counts_.push_back(pool.item_classes.size());
  }
  for (const RepeatedPools& part : repeated) {
    pools_.push_back(length_of_repeated(part, budget));
    class_counts_.push_back(0);
  }
}

double TableLength::log_done(double turns) {
  double sum = 0;
  for (std::size_t p = 0; p < pools_.size() && sum > -kInfinity; ++p) {
    sum += pools_[p]->log_done(turns);
  }
  return sum;
}

void TableLength::endings(double turn, std::span<double> chances) {
  std::vector<double> log_done;
  for (const auto& pool : pools_) log_done.push_back(pool->log_done(turn));
  const double log_all = std::reduce(log_done.begin(), log_done.end());
  std::ranges::fill(chances, 0);
  if (std::exp(log_all) == 0) return;
  for (std::size_t p = 0; p < pools_.size(); ++p) {
    const std::span<double> own = chances.first(class_counts_[p]);
    chances = chances.subspan(own.size());
    pools_[p]->endings(turn, own);
    for (double& chance : own) chance *= std::exp(log_all - log_done[p]);
  }
}

}  // namespace oddsmith::loot
