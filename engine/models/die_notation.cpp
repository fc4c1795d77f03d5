#include "models/die_notation.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

#include "base/text.h"

namespace oddsmith {
namespace {

constexpr std::size_t kMaxTermsOfDice = 100;
constexpr std::size_t kMaxModifiers = 20;

class DiceParser {
 public:
  DiceParser(std::string_view text, const Location& location) : text_(text), location_(location) {
    for (const char c : text) {
      if (c != ' ') compact_ += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
    rest_ = compact_;
  }

  DiceNotation parse() {
    DiceNotation dice;
    for (std::size_t terms = 0; !rest_.empty(); ++terms) {
      if (terms == kMaxTermsOfDice) refuse(fmt::format("it has over {} terms", kMaxTermsOfDice));
      const bool subtracted = take("-");
      if (!subtracted && !take("+") && terms > 0) refuse_rest();
      const std::optional<std::int64_t> number = take_number();
      if (take("d")) {
        dice.pools.push_back(read_pool(number.value_or(1)));
        dice.pools.back().subtracted = subtracted;
      } else if (number) {
        dice.bonus += subtracted ? -*number : *number;
      } else {
        refuse_form();
      }
    }
    if (dice.pools.empty()) refuse_form();
    return dice;
  }

 private:
  bool take(std::string_view word) { return take_prefix(rest_, word); }

  std::optional<std::int64_t> take_number() {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error == std::errc::result_out_of_range) refuse("a number in it is too large");
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return number;
  }

  std::int64_t number_after(std::string_view modifier) {
    const std::optional<std::int64_t> number = take_number();
    if (!number) refuse(fmt::format("`{0}` needs a whole number, as in `{0}2`", modifier));
    return *number;
  }

  std::optional<FaceTest> take_comparison() {
    if (take(">=")) return FaceTest{FaceTest::Relation::kAtLeast, number_after(">=")};
    if (take("<=")) return FaceTest{FaceTest::Relation::kAtMost, number_after("<=")};
    if (take("==") || take("=")) return FaceTest{FaceTest::Relation::kEqual, number_after("=")};
    const bool above = take(">");
    if (!above && !take("<")) return std::nullopt;
    const char sign = above ? '>' : '<';
    const std::int64_t number = number_after(above ? ">=" : "<=");
    refuse(
        fmt::format("tools disagree on whether `{0}{1}` includes {1}; write `{0}={1}` or `{0}={2}`",
                    sign, number, above ? number + 1 : number - 1));
  }

  DicePool read_pool(std::int64_t count) {
    DicePool pool{.count = count};
    require_within("the number of dice", count, 0, kMaxDiceInPool);
    if (take("f")) {
      pool.lowest_face = -1;
      pool.top_face = 1;
    } else if (take("%")) {
      pool.top_face = 100;
    } else if (const std::optional<std::int64_t> sides = take_number()) {
      require_within("the number of sides", *sides, 1, kMaxSides);
      pool.top_face = *sides;
    } else {
      refuse_form();
    }
    for (std::size_t modifiers = 1; read_modifier(pool); ++modifiers) {
      if (modifiers > kMaxModifiers) refuse(fmt::format("it has over {} modifiers", kMaxModifiers));
    }
    require_last_roll(pool);
    return pool;
  }

  bool read_modifier(DicePool& pool) {
    if (take("r")) {
      read_reroll(pool);
    } else if (take("!")) {
      read_explosion(pool);
    } else if (const bool keeps = take("k"); keeps || take("d")) {
      pool.selections.push_back(read_selection(keeps));
    } else if (const std::optional<FaceTest> test = take_comparison()) {
      if (pool.success) refuse("its dice are counted twice; keep one comparison");
      pool.success = test;
    } else {
      return false;
    }
    return true;
  }

  void read_reroll(DicePool& pool) {
    const bool once = take("o");
    if (!pool.rerolls.empty() && once != pool.rerolls_once) refuse("use `r` or `ro`, not both");
    pool.rerolls_once = once;
    const std::optional<FaceTest> test = take_comparison();
    pool.rerolls.push_back(test ? *test : FaceTest{.number = number_after(once ? "ro" : "r")});
  }

  void read_explosion(DicePool& pool) {
    if (pool.explosion != DicePool::Explosion::kNone) refuse("use one `!` or one `!!`");
    pool.explosion = take("!") ? DicePool::Explosion::kCompounds : DicePool::Explosion::kAddsDie;
    if (take_number()) refuse("only the top face explodes, so `!` takes no number");
    if (take("=")) refuse("`!=` could mean two things; count with `>=` or `<=`");
  }

  KeepOrDrop read_selection(bool keeps) {
    const bool lowest = take("l");
    const bool names_end = lowest || take("h");
    if (!names_end && !keeps) refuse("write `dl` to drop the lowest dice, or `dh` the highest");
    const std::int64_t count = names_end ? take_number().value_or(1) : number_after("k");
    require_within(keeps ? "the number kept" : "the number dropped", count, 0, kMaxDiceInPool);
    return {.keeps = keeps, .highest = !lowest, .count = count};
  }

  /// Some face must be neither rolled again nor explode.
  void require_last_roll(const DicePool& pool) const {
    const std::int64_t last =
        pool.top_face - (pool.explosion != DicePool::Explosion::kNone ? 1 : 0);
    for (std::int64_t face = pool.lowest_face; face <= last; ++face) {
      if (pool.rerolls_once || !pool.rerolls_face(face)) return;
    }
    refuse("every face is rolled again, so the roll would never end");
  }

  void require_within(std::string_view what, std::int64_t number, std::int64_t low,
                      std::int64_t high) const {
    if (number >= low && number <= high) return;
    refuse(fmt::format("{} is {}, but must be from {} to {}", what, number, low, high));
  }

  [[noreturn]] void refuse_rest() const {
    if (rest_.starts_with('*') || rest_.starts_with('x') || rest_.starts_with('/')) {
      refuse("dice are only added and subtracted; multiply or divide where the roll is used");
    }
    refuse(fmt::format("{} is none of `kh`, `kl`, `dh`, `dl`, `!`, `!!`, `r`, `ro`, `>=` and `<=`",
                       ticked(rest_)));
  }

  [[noreturn]] void refuse_form() const {
    refuse(
        "write \"d6\", \"2d6+1\" or \"4d6kh3\", or `{ sides = \"n\" }` in a config to use a "
        "parameter");
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(location_, "{} is no die: {}", ticked(text_), why);
  }

  std::string_view text_;
  const Location& location_;
  std::string compact_;
  std::string_view rest_;
};

}  // namespace

bool DicePool::rerolls_face(std::int64_t face) const {
  return std::ranges::any_of(rerolls, [&](const FaceTest& test) { return test.passes(face); });
}

DiceNotation parse_dice(std::string_view text, const Location& location) {
  return DiceParser(text, location).parse();
}

}  // namespace oddsmith
