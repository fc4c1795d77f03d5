#include <algorithm>
#include <array>
#include <charconv>

#include "base/numbers.h"
#include "base/text.h"
#include "models/prism/state_expr.h"

namespace oddsmith::prism {
namespace {

constexpr std::size_t kMaxNesting = 1000;

/// From the loosest binding to the tightest.
enum Precedence : std::uint8_t {
  kImplication,
  kEquivalence,
  kDisjunction,
  kConjunction,
  kEquality,
  kOrder,
  kSum,
  kProduct,
  kExponent,
  kSigned
};

struct InfixSign {
  std::string_view text;
  Precedence precedence;
  Operator op;
};

constexpr auto kInfixSigns = std::to_array<InfixSign>({{"=>", kImplication, Operator::kOr},
                                                       {"<=>", kEquivalence, Operator::kIff},
                                                       {"|", kDisjunction, Operator::kOr},
                                                       {"&", kConjunction, Operator::kAnd},
                                                       {"=", kEquality, Operator::kEqual},
                                                       {"!=", kEquality, Operator::kEqual},
                                                       {"<", kOrder, Operator::kLess},
                                                       {"<=", kOrder, Operator::kLessEqual},
                                                       {">", kOrder, Operator::kLess},
                                                       {">=", kOrder, Operator::kLessEqual},
                                                       {"+", kSum, Operator::kAdd},
                                                       {"-", kSum, Operator::kSubtract},
                                                       {"*", kProduct, Operator::kMultiply},
                                                       {"/", kProduct, Operator::kDivide},
                                                       {"^", kExponent, Operator::kPower}});

struct BuiltIn {
  std::string_view name;
  Operator op;
  std::size_t arguments;  ///< 0 for two or more.
};

constexpr auto kBuiltIns = std::to_array<BuiltIn>({{"min", Operator::kMin, 0},
                                                   {"max", Operator::kMax, 0},
                                                   {"floor", Operator::kFloor, 1},
                                                   {"ceil", Operator::kCeil, 1},
                                                   {"round", Operator::kRound, 1},
                                                   {"pow", Operator::kPower, 2},
                                                   {"mod", Operator::kMod, 2},
                                                   {"log", Operator::kLog, 2}});

/// Precedence climbing, by the section "Expressions" of PRISM's manual.
class StateExprParser {
 public:
  explicit StateExprParser(LexemeReader& reader) : reader_(reader) {}

  StateExpr conditional() {
    StateExpr condition = infix(kImplication);
    const Location location = reader_.peek().location;
    if (!reader_.accept("?")) return condition;
    StateExpr then = nested([&] { return conditional(); });
    reader_.expect(":");
    return node_of(Operator::kIf, {condition, then, nested([&] { return conditional(); })},
                   location);
  }

  StateExpr infix(int loosest) {
    StateExpr left = nested([&] { return operand(); });
    for (bool implies = false;;) {
      const auto* sign = std::ranges::find(kInfixSigns, reader_.peek().text, &InfixSign::text);
      if (sign == kInfixSigns.end() || sign->precedence < loosest) return left;
      const Location location = reader_.next().location;
      if (sign->precedence == kImplication) {
        if (implies) throw InputError(location, "add brackets to say which `=>` comes first");
        implies = true;
        left = node_of(Operator::kNot, {left}, location);
      }
      std::vector operands{left, infix(sign->precedence + 1)};
      if (sign->text.starts_with('>')) std::swap(operands[0], operands[1]);
      left = node_of(sign->op, std::move(operands), location);
      if (sign->text == "!=") left = node_of(Operator::kNot, {left}, location);
    }
  }

 private:
  template <typename Parse>
  StateExpr nested(Parse parse) {
    if (++nesting_ > kMaxNesting) {
      throw InputError(reader_.peek().location, "this is nested beyond the limit of {} levels",
                       with_commas(kMaxNesting));
    }
    StateExpr parsed = parse();
    --nesting_;
    return parsed;
  }

  StateExpr operand() {
    const Lexeme& first = reader_.peek();
    const Location& location = first.location;
    if (reader_.accept("!")) return node_of(Operator::kNot, {infix(kEquality)}, location);
    if (reader_.accept("-")) return node_of(Operator::kNegate, {infix(kSigned)}, location);
    if (reader_.accept("(")) {
      StateExpr inner = conditional();
      reader_.expect(")");
      return inner;
    }
    if (first.kind == Lexeme::Kind::kNumber) return number(reader_.next());
    if (first.kind == Lexeme::Kind::kQuoted)
      return named(Operator::kLabel, reader_.quoted(), location);
    if (first.kind != Lexeme::Kind::kName) reader_.refuse("a value");
    std::string name = reader_.name();
    if (name == "true" || name == "false")
      return literal_of(ValueType::kBool, name == "true" ? 1 : 0, location);
    const bool by_func = name == "func" && reader_.accept("(");
    if (by_func) name = reader_.name();
    const auto* function = std::ranges::find(kBuiltIns, name, &BuiltIn::name);
    if (function == kBuiltIns.end()) {
      if (by_func) throw InputError(location, "there is no function {}", ticked(name));
      return named(Operator::kName, name, location);
    }
    return reader_.accept(by_func ? "," : "(") ? call(*function, location)
                                               : named(Operator::kName, name, location);
  }

  StateExpr call(const BuiltIn& function, const Location& location) {
    std::vector arguments{conditional()};
    while (reader_.accept(",")) arguments.push_back(conditional());
    reader_.expect(")");
    if (function.arguments == arguments.size())
      return node_of(function.op, std::move(arguments), location);
    if (function.arguments != 0 || arguments.size() < 2) {
      throw InputError(
          location, "{} takes {}", ticked(function.name),
          function.arguments == 0 ? "two or more numbers" : counted(function.arguments, "number"));
    }
    for (const StateExpr& more : std::span(arguments).subspan(1))
      arguments[0] = node_of(function.op, {arguments[0], more}, location);
    return arguments[0];
  }

  static StateExpr number(const Lexeme& written) {
    const std::string_view text = written.text;
    const bool is_int = text.find_first_of(".eE") == std::string_view::npos;
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ec != std::errc() ||
        (is_int && value > kMaxWhole)) {
      throw InputError(written.location, "the number {} is out of range", ticked(text));
    }
    return literal_of(is_int ? ValueType::kInt : ValueType::kDouble, value, written.location);
  }

  static StateExpr named(Operator op, std::string name, const Location& location) {
    return std::make_shared<StateExprNode>(
        StateExprNode{.op = op, .name = std::move(name), .location = location});
  }

  LexemeReader& reader_;
  std::size_t nesting_ = 0;
};

}  // namespace

StateExpr parse_state_expr(LexemeReader& reader) { return StateExprParser(reader).conditional(); }

StateExpr parse_sum(LexemeReader& reader) { return StateExprParser(reader).infix(kSum); }

}  // namespace oddsmith::prism
