#include "models/die_totals.h"

#include <algorithm>
#include <span>
#include <type_traits>
#include <utility>

#include "base/text.h"

namespace oddsmith {
namespace {

/// What is cut off an endless tail. It is lost in the rounding of the other chances.
constexpr double kTailChance = 1e-18;
/// A rarer total would underflow once it is multiplied by a game's other chances.
constexpr double kLeastChanceOfTotal = 1e-280;
constexpr std::size_t kMaxTotals = 4'000'000;
constexpr std::size_t kMaxProducts = 1'000'000'000;
constexpr std::size_t kMaxProductsInFractions = 10'000'000;

/// The arithmetic of a Tape, on plain numbers.
struct Unrecorded {
  static double add(double a, double b) { return a + b; }
  static double multiply(double a, double b) { return a * b; }
  static double divide(double a, double b) { return a / b; }
};

double plain(double number) { return number; }
double plain(Term term) { return term.value; }

/// The dice that count, as positions in the sorted pool: from `first` up to but not `last`.
struct KeptDice {
  std::int64_t first;
  std::int64_t last;

  std::int64_t size() const { return last - first; }
  KeptDice below(std::int64_t end) const { return {std::min(first, end), std::min(last, end)}; }
  bool operator==(const KeptDice&) const = default;
};

KeptDice kept_of(const DicePool& pool, std::int64_t dice) {
  KeptDice kept{0, dice};
  for (const KeepOrDrop& selection : pool.selections) {
    const std::int64_t named = std::min(selection.count, kept.size());
    const std::int64_t dropped = selection.keeps ? kept.size() - named : named;
    if (selection.keeps == selection.highest) {
      kept.first += dropped;
    } else {
      kept.last -= dropped;
    }
  }
  return kept;
}

/// What a die that is kept adds to the total.
std::int64_t score_of(const DicePool& pool, std::int64_t face) {
  return pool.success ? std::int64_t{pool.success->passes(face)} : face;
}

template <typename Arithmetic, typename Number>
class DiceSolver {
 public:
  using Totals = TotalsOf<Number>;

  DiceSolver(Arithmetic& arithmetic, const Location& location)
      : math_(arithmetic), location_(location) {}

  Totals solve(const DiceNotation& dice, std::int64_t times) {
    Totals sum = certain(dice.bonus);
    for (const DicePool& pool : dice.pools) {
      Totals term = pool_totals(pool);
      sum = convolve(sum, pool.subtracted ? negated(std::move(term)) : term);
    }
    sum = repeated(sum, times);
    require_normal(plain(sum.chances.front()));
    require_normal(plain(sum.chances.back()));
    return sum;
  }

 private:
  /// Neighbouring faces that add the same to the total.
  struct ScoredFace {
    std::int64_t score;
    Number chance;
  };

  static Number number(std::int64_t whole) { return Number{static_cast<double>(whole)}; }
  static Totals certain(std::int64_t total) { return {total, {number(1)}}; }

  static Totals negated(Totals totals) {
    totals.lowest = -totals.highest();
    std::ranges::reverse(totals.chances);
    std::swap(totals.endless_below, totals.endless_above);
    return totals;
  }

  Totals pool_totals(const DicePool& pool) {
    if (pool.count == 0) return certain(0);
    Totals die = one_roll(pool);
    const bool can_explode = die.highest() == pool.top_face;
    if (can_explode && pool.explosion == DicePool::Explosion::kAddsDie) {
      return growing_pool_totals(pool, std::move(die));
    }
    if (can_explode && pool.explosion == DicePool::Explosion::kCompounds) {
      die = compounded(pool, die);
    }
    const KeptDice kept = kept_of(pool, pool.count);
    const bool endless = die.endless_above && kept.size() > 0;
    if (endless && kept.size() == pool.count) return repeated(die, pool.count);
    Totals totals = kept_totals(scored(pool, die), pool.count, kept);
    totals.endless_above = endless;
    return without_tails(std::move(totals));
  }

  /// One die after its rerolls.
  Totals one_roll(const DicePool& pool) {
    const std::int64_t sides = pool.top_face - pool.lowest_face + 1;
    spend(static_cast<std::size_t>(sides) * (4 + pool.rerolls.size()));
    std::int64_t rerolled = 0;
    for (std::int64_t face = pool.lowest_face; face <= pool.top_face; ++face) {
      rerolled += pool.rerolls_face(face);
    }
    const Number of_rerolled =
        pool.rerolls_once ? math_.divide(number(rerolled), number(sides * sides)) : number(0);
    const Number of_other = pool.rerolls_once
                                ? math_.divide(number(sides + rerolled), number(sides * sides))
                                : math_.divide(number(1), number(sides - rerolled));
    Totals die{pool.lowest_face, {}};
    for (std::int64_t face = pool.lowest_face; face <= pool.top_face; ++face) {
      die.chances.push_back(pool.rerolls_face(face) ? of_rerolled : of_other);
    }
    drop_ends(die, true, true, 0);
    return die;
  }

  /// `!!`. The last roll that is followed does not explode. Where dice are counted, that roll
  /// comes after the outcome is settled, so nothing is cut off.
  Totals compounded(const DicePool& pool, const Totals& roll) {
    Totals last_roll = roll;
    last_roll.chances.pop_back();
    Totals die{.endless_above = !pool.success};
    Number reached = number(1);
    std::int64_t so_far = 0;
    while (pool.success ? so_far + roll.lowest <= pool.success->number
                        : plain(reached) * static_cast<double>(pool.count) > kTailChance) {
      add_scaled(die, last_roll, so_far, reached);
      reached = math_.multiply(reached, roll.chances.back());
      require_normal(plain(reached));
      so_far += pool.top_face;
    }
    add_scaled(die, roll, so_far, reached);
    return die;
  }

  /// `!`. The pool ends as `count` dice below the top face, and a negative binomial number of top
  /// faces, which sort above the others.
  Totals growing_pool_totals(const DicePool& pool, Totals die) {
    const Number explodes = die.chances.back();
    die.chances.pop_back();
    const Number stops = sum_of(die.chances);
    for (Number& chance : die.chances) chance = math_.divide(chance, stops);
    const std::vector<ScoredFace> faces = scored(pool, die);
    const auto score_of_tops = [&](std::int64_t tops) {
      const KeptDice kept = kept_of(pool, pool.count + tops);
      return (kept.size() - kept.below(pool.count).size()) * score_of(pool, pool.top_face);
    };
    // From this many top faces on, the same lower dice are kept.
    std::int64_t settled = 1;
    for (const KeepOrDrop& selection : pool.selections) settled += selection.count;

    Totals totals{.endless_above = score_of_tops(settled + 1) != score_of_tops(settled)};
    Totals of_lower;
    KeptDice lower_kept{-1, -1};
    Number chance = power(stops, pool.count);
    for (std::int64_t tops = 0;; ++tops) {
      const KeptDice kept = kept_of(pool, pool.count + tops).below(pool.count);
      if (std::exchange(lower_kept, kept) != kept) of_lower = kept_totals(faces, pool.count, kept);
      const bool takes_the_rest = !totals.endless_above && tops == settled;
      if (takes_the_rest) chance = chance_of_at_least(tops, pool.count, explodes, stops);
      add_scaled(totals, of_lower, score_of_tops(tops), chance);
      // The ratio only falls, so a geometric series bounds what is left.
      const Number ratio = negative_binomial_ratio(tops, pool.count, explodes);
      const bool is_spent = plain(chance) < kTailChance * (1 - plain(ratio));
      if (takes_the_rest || (totals.endless_above && is_spent)) break;
      chance = math_.multiply(chance, ratio);
    }
    return without_tails(std::move(totals));
  }

  /// P(k + 1) / P(k), where k events of `chance` happen before the `failures`-th other event.
  Number negative_binomial_ratio(std::int64_t k, std::int64_t failures, Number chance) {
    return math_.multiply(chance, math_.divide(number(failures + k), number(k + 1)));
  }

  /// That `tops` dice explode before `count` have stopped. A sum, since 1 - rest would lose digits.
  Number chance_of_at_least(std::int64_t tops, std::int64_t count, Number explodes, Number stops) {
    Number sum = number(0);
    Number term = power(explodes, tops);
    for (std::int64_t stopped = 0; stopped < count; ++stopped) {
      sum = math_.add(sum, term);
      term = math_.multiply(term, negative_binomial_ratio(stopped, tops, stops));
    }
    return sum;
  }

  Number power(Number base, std::int64_t exponent) {
    Number result = number(1);
    for (std::int64_t i = 0; i < exponent; ++i) result = math_.multiply(result, base);
    require_normal(plain(result));
    return result;
  }

  /// The faces that can come up, the lowest first.
  std::vector<ScoredFace> scored(const DicePool& pool, const Totals& die) {
    std::vector<ScoredFace> faces;
    std::int64_t face = die.lowest;
    for (const Number& chance : die.chances) {
      const std::int64_t score = score_of(pool, face++);
      if (plain(chance) == 0) continue;
      if (faces.empty() || faces.back().score != score) faces.push_back({score, number(0)});
      faces.back().chance = math_.add(faces.back().chance, chance);
    }
    return faces;
  }

  /// The total of the dice `kept`, of `count` dice with these faces.
  Totals kept_totals(std::vector<ScoredFace> faces, std::int64_t count, KeptDice kept) {
    if (kept.size() == 0) return certain(0);
    if (kept.size() == count) {
      const Totals zero = certain(0);
      Totals die;
      for (const ScoredFace& face : faces) add_scaled(die, zero, face.score, face.chance);
      return repeated(die, count);
    }
    if (kept.last <= count - kept.first) return totals_from_below(faces, count, kept);
    // The kept dice are nearer the top, so the order is turned round.
    std::ranges::reverse(faces);
    for (ScoredFace& face : faces) face.score = -face.score;
    return negated(totals_from_below(faces, count, {count - kept.last, count - kept.first}));
  }

  /// Goes through the faces in order. `placed[n]` holds the totals so far given that n dice showed
  /// earlier faces. Of the other dice, a binomial number shows the present one.
  Totals totals_from_below(std::span<const ScoredFace> faces, std::int64_t count, KeptDice kept) {
    std::vector<Number> from_here(faces.size() + 1, number(0));
    for (std::size_t f = faces.size(); f-- > 0;) {
      from_here[f] = math_.add(from_here[f + 1], faces[f].chance);
    }
    std::vector<Totals> placed(static_cast<std::size_t>(kept.last) + 1);
    const auto with = [&](std::int64_t n) -> Totals& {
      return placed[static_cast<std::size_t>(n)];
    };
    with(0) = certain(0);
    std::vector<Number> binomial;
    for (std::size_t f = 0; f < faces.size(); ++f) {
      const Number shows = math_.divide(faces[f].chance, from_here[f]);
      const Number later = math_.divide(from_here[f + 1], from_here[f]);
      binomial.assign(1, number(1));
      for (std::int64_t before = count - 1; before >= 0; --before) {
        add_trial(binomial, shows, later);
        if (before >= kept.last) continue;
        for (std::int64_t after = before + 1; after <= kept.last; ++after) {
          const auto ways = std::span(binomial).subspan(static_cast<std::size_t>(after - before));
          const std::int64_t added = kept.below(after).size() - kept.below(before).size();
          add_scaled(with(after), with(before), added * faces[f].score,
                     after < kept.last ? ways.front() : sum_of(ways));
        }
        for (Number& chance : with(before).chances) chance = math_.multiply(chance, binomial[0]);
      }
    }
    return std::move(placed.back());
  }

  /// Pascal's rule: the binomial distribution of one more trial.
  void add_trial(std::vector<Number>& binomial, Number success, Number failure) {
    spend(2 * binomial.size());
    binomial.push_back(number(0));
    for (std::size_t k = binomial.size() - 1; k > 0; --k) {
      binomial[k] =
          math_.add(math_.multiply(binomial[k], failure), math_.multiply(binomial[k - 1], success));
    }
    binomial[0] = math_.multiply(binomial[0], failure);
  }

  Number sum_of(std::span<const Number> chances) {
    Number sum = number(0);
    for (const Number& chance : chances) sum = math_.add(sum, chance);
    return sum;
  }

  Totals repeated(const Totals& one, std::int64_t times) {
    Totals sum = certain(0);
    for (std::int64_t i = 0; i < times; ++i) sum = convolve(sum, one);
    return sum;
  }

  Totals convolve(const Totals& a, const Totals& b) {
    Totals sum{.endless_below = a.endless_below || b.endless_below,
               .endless_above = a.endless_above || b.endless_above};
    std::int64_t total = a.lowest;
    for (const Number& chance : a.chances) add_scaled(sum, b, total++, chance);
    return without_tails(std::move(sum));
  }

  /// Adds `factor` times the chances of `from`, with every total raised by `shift`.
  void add_scaled(Totals& into, const Totals& from, std::int64_t shift, Number factor) {
    if (from.chances.empty()) return;
    const std::int64_t lowest = from.lowest + shift;
    if (into.chances.empty()) into.lowest = lowest;
    if (lowest < into.lowest) {
      into.chances.insert(into.chances.begin(), static_cast<std::size_t>(into.lowest - lowest), {});
      into.lowest = lowest;
    }
    const auto first = static_cast<std::size_t>(lowest - into.lowest);
    const std::size_t size = from.chances.size();
    if (first + size > kMaxTotals) refuse_size();
    spend(size + 8);
    if (first + size > into.chances.size()) into.chances.resize(first + size);
    if (plain(factor) == 0) return;
    for (std::size_t i = 0; i < size; ++i) {
      into.chances[first + i] =
          math_.add(into.chances[first + i], math_.multiply(factor, from.chances[i]));
    }
  }

  static Totals without_tails(Totals totals) {
    drop_ends(totals, totals.endless_below, totals.endless_above, kTailChance);
    return totals;
  }

  /// Drops totals from either end, as long as their chances add up to `most` or less.
  static void drop_ends(Totals& totals, bool below, bool above, double most) {
    const auto first_kept = [most](auto first, auto last) {
      double sum = 0;
      return std::find_if(first, last, [&](const Number& x) { return (sum += plain(x)) > most; });
    };
    std::vector<Number>& chances = totals.chances;
    if (above) chances.erase(first_kept(chances.rbegin(), chances.rend()).base(), chances.end());
    if (!below) return;
    const auto first = first_kept(chances.begin(), chances.end());
    totals.lowest += first - chances.begin();
    chances.erase(chances.begin(), first);
  }

  void spend(std::size_t products) {
    products_ += products;
    if (std::is_same_v<Number, Term> && products_ > kMaxProductsInFractions) {
      throw TooLarge("the dice are too many for exact fractions");
    }
    if (products_ > kMaxProducts) refuse_size();
  }

  [[noreturn]] void refuse_size() const {
    throw InputError(location_,
                     "adding up these dice passes the limit of {} totals or {} steps; use fewer "
                     "dice or sides",
                     with_commas(kMaxTotals), with_commas(kMaxProducts));
  }

  void require_normal(double chance) const {
    if (chance >= kLeastChanceOfTotal) return;
    throw InputError(location_,
                     "these dice have an outcome with a chance under {}, which is too small to "
                     "compute with; use fewer dice",
                     kLeastChanceOfTotal);
  }

  Arithmetic& math_;
  const Location& location_;
  std::size_t products_ = 0;
};

}  // namespace

DiceTotals totals_of(const DiceNotation& dice, std::int64_t times, const Location& location) {
  Unrecorded arithmetic;
  return DiceSolver<Unrecorded, double>(arithmetic, location).solve(dice, times);
}

TotalsOf<Term> totals_of(const DiceNotation& dice, std::int64_t times, const Location& location,
                         Tape& tape) {
  return DiceSolver<Tape, Term>(tape, location).solve(dice, times);
}

}  // namespace oddsmith
