#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "base/unicode.h"
#include "expr/expr.h"

namespace oddsmith {
namespace {

constexpr int kMaxNesting = 200;

struct Function {
  std::string_view name;
  Op op;
  std::size_t arguments;  ///< 0 for two or more.
};

constexpr std::array<Function, 11> kFunctions{{{"if", Op::kIf, 3},
                                               {"min", Op::kMin, 0},
                                               {"max", Op::kMax, 0},
                                               {"abs", Op::kAbs, 1},
                                               {"floor", Op::kFloor, 1},
                                               {"ceil", Op::kCeil, 1},
                                               {"round", Op::kRound, 1},
                                               {"mod", Op::kMod, 2},
                                               {"sqrt", Op::kSqrt, 1},
                                               {"log", Op::kLog, 1},
                                               {"exp", Op::kExp, 1}}};

struct ComparisonOperator {
  std::string_view symbol;
  Op op;
  bool swapped;
};

constexpr std::array<ComparisonOperator, 6> kComparisons{{{"<=", Op::kLessEqual, false},
                                                          {">=", Op::kLessEqual, true},
                                                          {"==", Op::kEqual, false},
                                                          {"!=", Op::kNotEqual, false},
                                                          {"<", Op::kLess, false},
                                                          {">", Op::kLess, true}}};

/// Habits from other languages, and what to write instead.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kHabits{
    {{"&", "write `and`"},
     {"|", "write `or`"},
     {"!", "write `not`"},
     {"=", "compare with `==`"},
     {"%", "`%` only follows a number; the remainder is `mod(a, b)`"},
     {"?", "write `if(condition, a, b)`"},
     {"*", "a power is `a ^ b`"}}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool is_keyword(std::string_view word) {
  return word == "and" || word == "or" || word == "not" || word == "true" || word == "false";
}

/// The word with which `text` begins, if any.
std::string_view word_at(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return {};
  std::size_t end = 1;
  while (end < text.size() &&
         (is_letter(text[end]) || is_digit(text[end]) ||
          (text[end] == '.' && end + 1 < text.size() && is_digit(text[end + 1])))) {
    ++end;
  }
  return text.substr(0, end);
}

/// Recursive descent, one function for each level of precedence, the loosest first.
class Parser {
 public:
  Parser(std::string_view text, const Location& location, const NameLookup& lookup)
      : text_(text), rest_(text), location_(location), lookup_(lookup) {}

  Expr whole_text() {
    const Expr expr = either();
    skip_spaces();
    if (!rest_.empty()) unexpected("an operator such as `+` or `*`");
    return expr.at(location_);
  }

 private:
  using Level = Expr (Parser::*)();

  Expr either() {
    Expr left = both();
    while (take_word("or")) left = apply(Op::kOr, {left, both()});
    return left;
  }

  Expr both() {
    Expr left = negation();
    while (take_word("and")) left = apply(Op::kAnd, {left, negation()});
    return left;
  }

  Expr negation() {
    return take_word("not") ? apply(Op::kNot, {nested(&Parser::negation)}) : comparison();
  }

  Expr comparison() {
    Expr left = sum();
    const ComparisonOperator* found = take_comparison();
    if (found == nullptr) return left;
    Expr right = sum();
    if (take_comparison() != nullptr) fail("comparisons do not chain; write `a < b and b < c`");
    if (found->swapped) std::swap(left, right);
    return apply(found->op, {left, right});
  }

  Expr sum() {
    Expr left = product();
    for (bool plus = take("+"); plus || take("-"); plus = take("+")) {
      left = apply(plus ? Op::kAdd : Op::kSubtract, {left, product()});
    }
    return left;
  }

  Expr product() {
    Expr left = signed_power();
    for (bool times = take("*"); times || take("/"); times = take("*")) {
      left = apply(times ? Op::kMultiply : Op::kDivide, {left, signed_power()});
    }
    return left;
  }

  Expr signed_power() {
    if (take("-")) return apply(Op::kNegate, {nested(&Parser::signed_power)});
    if (take("+")) return nested(&Parser::signed_power);
    Expr base = indexed();
    return take("^") ? apply(Op::kPower, {base, nested(&Parser::signed_power)}) : base;
  }

  Expr indexed() {
    Expr array = atom();
    while (take("[")) {
      if (!array.is_array() && array.root().op != Op::kIndex) {
        fail("only an array can take an [index]");
      }
      array = apply(Op::kIndex, {array, nested(&Parser::either)});
      if (!take("]")) unexpected("`]`");
    }
    return array;
  }

  Expr atom() {
    if (take("(")) {
      Expr inner = nested(&Parser::either);
      if (!take(")")) unexpected("`)`");
      return inner;
    }
    if (take_word("true")) return Expr::literal(1);
    if (take_word("false")) return Expr::literal(0);
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return number();
    const std::string_view word = word_at(rest_);
    if (word.empty() || is_keyword(word)) unexpected("a number, a name or `(`");
    rest_.remove_prefix(word.size());
    return take("(") ? call(word) : name(word);
  }

  /// A name may hold any letter, so `５％` or a no-break space only shows as an unknown name.
  Expr name(std::string_view word) const {
    try {
      return lookup_(word, location_);
    } catch (const InputError& error) {
      if (lookalike_advice(word).empty() || error.location().text() != location_.text()) throw;
      fail(fmt::format("there is no name {}", ticked(word)));
    }
  }

  Expr number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::result_out_of_range) fail("a number is too large or too small");
    if (error != std::errc()) unexpected("a number");
    const std::string_view digits = rest_.substr(0, static_cast<std::size_t>(end - rest_.data()));
    rest_.remove_prefix(digits.size());
    if (!take("%")) return Expr::literal(value);
    skip_spaces();
    const std::string_view next = word_at(rest_);
    if (!rest_.empty() &&
        (is_digit(rest_[0]) || rest_[0] == '(' || (!next.empty() && !is_keyword(next)))) {
      fail("`%` means per cent; the remainder is `mod(a, b)`");
    }
    if (digits.find_first_of("eE") != std::string_view::npos) return Expr::literal(value / 100);
    // Move the decimal point rather than divide, so that 0.7% is the very number 0.007.
    const std::string shifted = std::string(digits) + "e-2";
    std::from_chars(shifted.data(), shifted.data() + shifted.size(), value);
    return Expr::literal(value);
  }

  Expr call(std::string_view name) {
    const auto* function = std::ranges::find(kFunctions, name, &Function::name);
    if (function == kFunctions.end()) {
      std::vector<std::string> names(kFunctions.size());
      std::ranges::transform(kFunctions, names.begin(), &Function::name);
      fail(fmt::format("there is no function {}; {}", ticked(name), suggestion(name, names)));
    }
    std::vector<Expr> arguments{nested(&Parser::either)};
    while (take(",")) arguments.push_back(nested(&Parser::either));
    if (!take(")")) unexpected("`,` or `)`");
    if (function->arguments == arguments.size()) {
      return Expr::apply(function->op, arguments, location_);
    }
    if (function->arguments != 0 || arguments.size() < 2) {
      fail(fmt::format("`{}` takes {}, not {}", name,
                       function->arguments == 0 ? "2 or more arguments"
                                                : counted(function->arguments, "argument"),
                       arguments.size()));
    }
    Expr result = arguments[0];
    for (const Expr& next : std::span(arguments).subspan(1)) {
      result = apply(function->op, {result, next});
    }
    return result;
  }

  Expr nested(Level level) {
    if (++nesting_ > kMaxNesting) {
      fail(fmt::format("it is nested more than the limit of {} levels deep", kMaxNesting));
    }
    Expr inner = (this->*level)();
    --nesting_;
    return inner;
  }

  Expr apply(Op op, std::initializer_list<Expr> operands) const {
    return Expr::apply(op, {operands.begin(), operands.size()}, location_);
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view symbol) {
    skip_spaces();
    return take_prefix(rest_, symbol);
  }

  bool take_word(std::string_view word) {
    skip_spaces();
    return word_at(rest_) == word && take(word);
  }

  const ComparisonOperator* take_comparison() {
    for (const ComparisonOperator& candidate : kComparisons) {
      if (take(candidate.symbol)) return &candidate;
    }
    return nullptr;
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (rest_.empty()) fail(fmt::format("it ends where {} belongs", wanted));
    std::string cause = fmt::format("{} stands where {} belongs", ticked(rest_), wanted);
    for (const auto& [symbol, remedy] : kHabits) {
      if (rest_.starts_with(symbol)) cause += fmt::format("; {}", remedy);
    }
    const bool after_digit = rest_.size() < text_.size() && is_digit(*(rest_.data() - 1));
    if (after_digit && rest_.size() > 1 && rest_[0] == ',' && is_digit(rest_[1])) {
      cause += "; a number has a decimal point and no comma, as in 0.05 or 1000";
    }
    fail(cause);
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::string advice = lookalike_advice(text_);
    throw InputError(location_, "cannot read the expression {}: {}{}{}", ticked(text_), cause,
                     advice.empty() ? "" : "; ", advice);
  }

  std::string_view text_;
  std::string_view rest_;
  const Location& location_;
  const NameLookup& lookup_;
  int nesting_ = 0;
};

}  // namespace

Expr parse_expression(std::string_view text, const Location& location, const NameLookup& lookup) {
  return Parser(text, location, lookup).whole_text();
}

bool is_name(std::string_view text) {
  return !text.empty() && word_at(text) == text && !is_keyword(text);
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = word_at(text);
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return words;
}

}  // namespace oddsmith
