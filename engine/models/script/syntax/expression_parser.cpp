#include "models/script/syntax/expression_parser.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "models/script/limits.h"

namespace oddsmith::script {
namespace {

/// Of a binary operator: the higher binds tighter. 0 for any other token.
int precedence(const PythonToken& token) {
  static const std::map<std::string_view, int> levels{{"|", 1},  {"^", 2},  {"&", 3}, {"<<", 4},
                                                      {">>", 4}, {"+", 5},  {"-", 5}, {"*", 6},
                                                      {"/", 6},  {"//", 6}, {"%", 6}, {"@", 6}};
  const auto found = levels.find(token.text);
  return token.kind == PythonToken::Kind::kSymbol && found != levels.end() ? found->second : 0;
}

}  // namespace

Override<std::size_t> ExpressionParser::descend() {
  if (depth_ == kMaxNesting)
    fail(peek().at, fmt::format("this is nested beyond the limit of {} levels", kMaxNesting));
  return {depth_, depth_ + 1};
}

const PythonToken& ExpressionParser::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const PythonToken& ExpressionParser::take() {
  const PythonToken& taken = peek();
  ++next_;
  return taken;
}

bool ExpressionParser::sees(std::string_view symbol, std::size_t ahead) const {
  return peek(ahead).kind == PythonToken::Kind::kSymbol && peek(ahead).text == symbol;
}

bool ExpressionParser::accept(std::string_view symbol) {
  return sees(symbol) && accept(PythonToken::Kind::kSymbol);
}

bool ExpressionParser::accept(PythonToken::Kind kind) {
  if (peek().kind != kind) return false;
  ++next_;
  return true;
}

void ExpressionParser::expect(std::string_view symbol) {
  if (!accept(symbol)) unexpected(ticked(symbol));
}

void ExpressionParser::fail(SourcePosition at, const std::string& cause) const {
  throw InputError(locate(origin_, at), "{}", cause);
}

void ExpressionParser::unexpected(std::string_view wanted) const {
  const PythonToken& found = peek();
  if (found.kind == PythonToken::Kind::kIndent) fail(found.at, "this line is indented too far");
  const std::string what = found.kind <= PythonToken::Kind::kNumber        ? ticked(found.text)
                           : found.kind <= PythonToken::Kind::kFormatStart ? "text"
                           : found.kind <= PythonToken::Kind::kFormatEnd   ? "`}`"
                           : found.kind == PythonToken::Kind::kNewline     ? "the end of the line"
                                                                           : "the end of the block";
  fail(found.at, fmt::format("this is not valid Python: expected {}, but found {}{}", wanted, what,
                             sees("=") ? "; `==` compares" : ""));
}

void ExpressionParser::attach(SyntaxNode& parent, SyntaxNode child) const {
  parent.height = std::max(parent.height, child.height + 1);
  if (parent.height > kMaxTreeHeight) {
    fail(parent.at, fmt::format("this chain is longer than the limit of {} links; use a list and "
                                "a loop",
                                kMaxTreeHeight));
  }
  parent.children.push_back(std::move(child));
}

bool ExpressionParser::sees_expression() const {
  static constexpr std::array<std::string_view, 14> kOpeners{
      "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False"};
  if (peek().kind == PythonToken::Kind::kSymbol)
    return std::ranges::count(kOpeners, peek().text) > 0;
  return peek().kind <= PythonToken::Kind::kFormatStart;
}

SyntaxNode ExpressionParser::name() {
  if (peek().kind != PythonToken::Kind::kName) unexpected("a name");
  const PythonToken& word = take();
  return make(Syntax::kName, word.at, word.text);
}

SyntaxNode ExpressionParser::sequence(SyntaxNode (ExpressionParser::*read)()) {
  SyntaxNode tuple = make(Syntax::kTuple, peek().at);
  SyntaxNode first = (this->*read)();
  if (!sees(",")) return first;
  attach(tuple, std::move(first));
  while (accept(",") && sees_expression()) attach(tuple, (this->*read)());
  return tuple;
}

SyntaxNode ExpressionParser::items() {
  if (!sees("yield")) return sequence(&ExpressionParser::item);
  const auto level = descend();
  SyntaxNode node = make(Syntax::kUnsupported, take().at,
                         "`yield` is not supported; append to a list and return it");
  if (accept("from") || sees_expression()) attach(node, items());
  return node;
}

SyntaxNode ExpressionParser::item() {
  const SourcePosition at = peek().at;
  if (in_pattern_) return pattern_item();
  if (accept("*")) return make(Syntax::kStar, at, "", expression());
  if (!sees(":=", 1) || peek().kind != PythonToken::Kind::kName) return expression();
  SyntaxNode bound = name();
  take();
  return make(Syntax::kWalrus, at, "", std::move(bound), expression());
}

SyntaxNode ExpressionParser::target() {
  const SourcePosition at = peek().at;
  return accept("*") ? make(Syntax::kStar, at, "", binary(1)) : binary(1);
}

SyntaxNode ExpressionParser::targets() {
  SyntaxNode node = sequence(&ExpressionParser::target);
  check_target(node);
  return node;
}

void ExpressionParser::check_target(const SyntaxNode& target) const {
  if (target.is(Syntax::kName) || target.is(Syntax::kIndex) || target.is(Syntax::kAttribute))
    return;
  if (!target.is(Syntax::kTuple) && !target.is(Syntax::kList)) {
    fail(target.at, "this cannot be assigned to; `==` compares");
  }
  if (std::ranges::count(target.children, Syntax::kStar, &SyntaxNode::kind) > 1) {
    fail(target.at, "only one name may have a `*`");
  }
  for (const SyntaxNode& part : target.children)
    check_target(part.is(Syntax::kStar) ? part[0] : part);
}

SyntaxNode ExpressionParser::pattern_item() {
  const auto level = descend();
  SyntaxNode node = target();
  if (!accept("as")) return node;
  SyntaxNode bound = name();
  return make(Syntax::kWalrus, node.at, "", std::move(bound), std::move(node));
}

SyntaxNode ExpressionParser::pattern() {
  const Override<bool> inside(in_pattern_, true);
  return sequence(&ExpressionParser::item);
}

SyntaxNode ExpressionParser::parameters(std::string_view closing) {
  SyntaxNode list = make(Syntax::kParameters, peek().at);
  Passing passing = Passing::kEither;
  while (!sees(closing)) {
    const Passing own = accept("**")  ? Passing::kRestByKeyword
                        : accept("*") ? Passing::kRest
                                      : passing;
    if (own == Passing::kRest) passing = Passing::kByKeyword;
    if (accept("/")) {
      for (SyntaxNode& earlier : list.children) {
        earlier.integer = static_cast<std::int64_t>(Passing::kByPosition);
      }
    } else if (own != Passing::kRest || !sees(",")) {
      SyntaxNode parameter = name();
      if (std::ranges::count(list.children, parameter.text, &SyntaxNode::text) > 0) {
        fail(parameter.at, ticked(parameter.text) + " names two arguments");
      }
      if (list.size() == kMaxValueWidth) fail(parameter.at, "too many arguments; pass a list");
      parameter.kind = Syntax::kParameter;
      parameter.integer = static_cast<std::int64_t>(own);
      if (closing == ")" && accept(":")) item();
      attach(parameter, accept("=") ? expression() : SyntaxNode());
      attach(list, std::move(parameter));
    }
    if (!accept(",")) break;
  }
  expect(closing);
  return list;
}

SyntaxNode ExpressionParser::expression() {
  const auto level = descend();
  const SourcePosition at = peek().at;
  if (accept("lambda")) {
    SyntaxNode list = parameters(":");
    return make(Syntax::kLambda, at, "lambda", std::move(list),
                make(Syntax::kBlock, at, "", make(Syntax::kReturn, at, "", expression())));
  }
  SyntaxNode value = disjunction();
  if (!accept("if")) return value;
  SyntaxNode test = disjunction();
  expect("else");
  return make(Syntax::kConditional, at, "", std::move(test), std::move(value), expression());
}

SyntaxNode ExpressionParser::disjunction() {
  SyntaxNode left = conjunction();
  while (accept("or")) left = make(Syntax::kOr, left.at, "", std::move(left), conjunction());
  return left;
}

SyntaxNode ExpressionParser::conjunction() {
  SyntaxNode left = inversion();
  while (accept("and")) left = make(Syntax::kAnd, left.at, "", std::move(left), inversion());
  return left;
}

SyntaxNode ExpressionParser::inversion() {
  if (!sees("not")) return comparison();
  const auto level = descend();
  const SourcePosition at = take().at;
  return make(Syntax::kUnary, at, "not", inversion());
}

SyntaxNode ExpressionParser::comparison() {
  static constexpr std::array<std::string_view, 8> kComparisons{
      "<", ">", "==", "!=", "<=", ">=", "in", "is"};
  SyntaxNode chain = make(Syntax::kCompare, peek().at);
  chain.children.push_back(binary(1));
  chain.height = chain[0].height + 1;
  while (std::ranges::any_of(kComparisons, [&](auto symbol) { return sees(symbol); }) ||
         (sees("not") && sees("in", 1))) {
    const PythonToken& first = take();
    std::string symbol = first.text;
    if (symbol == "not" || (symbol == "is" && sees("not"))) symbol += " " + take().text;
    attach(chain, make(Syntax::kUnary, first.at, symbol, binary(1)));
  }
  if (chain.size() == 1) return std::move(chain.children[0]);
  return chain;
}

SyntaxNode ExpressionParser::binary(int least_precedence) {
  SyntaxNode left = unary();
  while (precedence(peek()) >= least_precedence) {
    const PythonToken& symbol = take();
    left = make(Syntax::kBinary, symbol.at, symbol.text, std::move(left),
                binary(precedence(symbol) + 1));
  }
  return left;
}

SyntaxNode ExpressionParser::unary() {
  if (sees("-") || sees("+") || sees("~") || sees("await")) {
    const auto level = descend();
    const PythonToken& symbol = take();
    if (symbol.text != "await") return make(Syntax::kUnary, symbol.at, symbol.text, unary());
    return make(Syntax::kUnsupported, symbol.at, "`await` is not supported; call a plain function",
                unary());
  }
  SyntaxNode base = primary();
  if (!sees("**")) return base;
  const auto level = descend();
  const SourcePosition at = take().at;
  return make(Syntax::kBinary, at, "**", std::move(base), unary());
}

SyntaxNode ExpressionParser::primary() {
  const SourcePosition at = peek().at;
  SyntaxNode node = atom();
  while (true) {
    if (accept(".")) {
      node = make(Syntax::kAttribute, at, name().text, std::move(node));
    } else if (accept("(")) {
      node = make(Syntax::kCall, at, "", std::move(node));
      arguments(node);
    } else if (accept("[")) {
      SyntaxNode index = subscript();
      if (sees(",")) index = make(Syntax::kTuple, index.at, "", std::move(index));
      while (accept(",") && !sees("]")) attach(index, subscript());
      expect("]");
      node = make(Syntax::kIndex, at, "", std::move(node), std::move(index));
    } else {
      return node;
    }
  }
}

void ExpressionParser::arguments(SyntaxNode& call) {
  bool named = false;
  while (!sees(")")) {
    const SourcePosition at = peek().at;
    if (accept("**")) {
      attach(call, make(Syntax::kDoubleStar, at, "", expression()));
    } else if (sees("=", 1)) {
      const std::string keyword = name().text;
      take();
      attach(call, make(Syntax::kKeyword, at, keyword, item()));
      named = true;
    } else {
      if (named && !sees("*"))
        fail(at, "an argument without a name must come before those with one");
      SyntaxNode argument = item();
      if (sees_clause()) argument = comprehension("generator", std::move(argument));
      attach(call, std::move(argument));
    }
    if (!accept(",")) break;
  }
  expect(")");
}

SyntaxNode ExpressionParser::subscript() {
  SyntaxNode slice = make(Syntax::kSlice, peek().at);
  SyntaxNode first = sees(":") ? SyntaxNode() : item();
  if (!sees(":")) return first;
  attach(slice, std::move(first));
  for (int part = 0; part < 2; ++part) {
    attach(slice, accept(":") && sees_expression() ? expression() : SyntaxNode());
  }
  return slice;
}

SyntaxNode ExpressionParser::atom() {
  const SourcePosition at = peek().at;
  if (peek().kind == PythonToken::Kind::kName) return name();
  if (peek().kind == PythonToken::Kind::kNumber) return number();
  if (peek().kind != PythonToken::Kind::kSymbol && sees_expression()) return texts();
  if (accept("(")) return bracketed(Syntax::kTuple, at, ")");
  if (accept("[")) return bracketed(Syntax::kList, at, "]");
  if (accept("{")) return bracketed(Syntax::kSet, at, "}");
  if (accept("None")) return make(Syntax::kNone, at);
  if (accept("...")) return make(Syntax::kUnsupported, at, "`...` is no value; write `None`");
  if (!sees("True") && !sees("False")) unexpected("a value");
  SyntaxNode truth = make(Syntax::kBool, at);
  truth.integer = take().text == "True" ? 1 : 0;
  return truth;
}

SyntaxNode ExpressionParser::entry() {
  const SourcePosition at = peek().at;
  if (accept("**")) return make(Syntax::kDoubleStar, at, "", binary(1));
  SyntaxNode key = item();
  return accept(":") ? make(Syntax::kPair, at, "", std::move(key), item()) : key;
}

SyntaxNode ExpressionParser::bracketed(Syntax kind, SourcePosition at, std::string_view closing) {
  const bool braces = kind == Syntax::kSet;
  const auto is_entry = [](const SyntaxNode& part) {
    return part.is(Syntax::kPair) || part.is(Syntax::kDoubleStar);
  };
  if (accept(closing)) return make(braces ? Syntax::kDict : kind, at);
  SyntaxNode node = braces ? entry() : sees("yield") ? items() : item();
  if (is_entry(node)) kind = Syntax::kDict;
  if (sees_clause()) {
    node = comprehension(kind == Syntax::kDict   ? "dict"
                         : braces                ? "set"
                         : kind == Syntax::kList ? "list"
                                                 : "generator",
                         std::move(node));
  } else if (kind != Syntax::kTuple || sees(",")) {
    node = make(kind, at, "", std::move(node));
    while (accept(",") && !sees(closing)) {
      attach(node, braces ? entry() : item());
      if (is_entry(node.children.back()) != (kind == Syntax::kDict)) {
        fail(node.children.back().at, "a dict needs `key: value` throughout, and a set never");
      }
    }
  }
  if (!accept(closing)) unexpected(fmt::format("`,` or `{}`", closing));
  return node;
}

SyntaxNode ExpressionParser::comprehension(std::string_view makes, SyntaxNode element) {
  SyntaxNode node = make(Syntax::kComprehension, element.at, makes, std::move(element));
  while (sees_clause()) {
    accept("async");
    SyntaxNode clause = make(Syntax::kForClause, take().at);
    const auto level = descend();
    attach(clause, targets());
    expect("in");
    attach(clause, disjunction());
    while (accept("if")) attach(clause, disjunction());
    attach(node, std::move(clause));
  }
  return node;
}

}  // namespace oddsmith::script
