#include "models/script/syntax/parser.h"

#include <utility>

#include "base/text.h"
#include "models/script/limits.h"
#include "models/script/syntax/expression_parser.h"

namespace oddsmith::script {
namespace {

constexpr std::string_view kNoExceptions =
    "exceptions are not supported; test with `if` beforehand, or use `assert`";

class StatementParser : ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

  SyntaxNode module() {
    SyntaxNode body = make(Syntax::kBlock, {1, 1});
    while (!accept(PythonToken::Kind::kEnd)) statement(body);
    return body;
  }

 private:
  bool sees_word(std::string_view word) const {
    return peek().kind == PythonToken::Kind::kName && peek().text == word;
  }

  /// `match` is a keyword only in a line that ends in a colon.
  bool sees_match() const {
    if (!sees_word("match")) return false;
    std::size_t ahead = 1;
    while (peek(ahead).kind < PythonToken::Kind::kNewline) ++ahead;
    return sees(":", ahead - 1);
  }

  void statement(SyntaxNode& body) {
    if (sees("if")) return attach(body, conditional());
    if (sees("while") || sees("for")) return attach(body, loop());
    if (sees("@") || sees("def") || sees("class") || sees("async"))
      return attach(body, definition());
    if (sees("try")) return attach(body, attempt());
    if (sees("with")) return attach(body, with());
    if (sees_match()) return attach(body, match());
    simple_statements(body);
  }

  void simple_statements(SyntaxNode& body) {
    attach(body, simple_statement());
    while (accept(";") && peek().kind != PythonToken::Kind::kNewline)
      attach(body, simple_statement());
    if (!accept(PythonToken::Kind::kNewline)) unexpected("the end of the line");
  }

  /// A colon and what it leads.
  SyntaxNode block() {
    const auto level = descend();
    SyntaxNode body = make(Syntax::kBlock, peek().at);
    expect(":");
    if (!accept(PythonToken::Kind::kNewline)) {
      simple_statements(body);
      return body;
    }
    if (!accept(PythonToken::Kind::kIndent))
      fail(peek().at, "the line after a `:` must be indented");
    while (!accept(PythonToken::Kind::kDedent)) statement(body);
    return body;
  }

  SyntaxNode otherwise() { return accept("else") ? block() : make(Syntax::kBlock, peek().at); }

  SyntaxNode conditional() {
    std::vector<SyntaxNode> branches;
    while (branches.empty() || sees("elif")) {
      SyntaxNode branch = make(Syntax::kIf, take().at);
      attach(branch, item());
      attach(branch, block());
      branches.push_back(std::move(branch));
    }
    SyntaxNode rest = otherwise();
    for (; branches.size() > 1; branches.pop_back()) {
      attach(branches.back(), std::move(rest));
      rest = std::move(branches.back());
    }
    attach(branches[0], std::move(rest));
    return std::move(branches[0]);
  }

  SyntaxNode loop() {
    SyntaxNode node = make(sees("for") ? Syntax::kFor : Syntax::kWhile, peek().at);
    take();
    if (node.is(Syntax::kFor)) {
      attach(node, targets());
      expect("in");
    }
    attach(node, items());
    const bool was_in_loop = std::exchange(in_loop_, true);
    attach(node, block());
    in_loop_ = was_in_loop;
    attach(node, otherwise());
    return node;
  }

  void skip_type_parameters() {
    for (int open = accept("[") ? 1 : 0; open > 0; take()) open += sees("[") - sees("]");
  }

  SyntaxNode definition() {
    std::vector<SyntaxNode> decorators;
    while (accept("@")) {
      decorators.push_back(item());
      if (!accept(PythonToken::Kind::kNewline)) unexpected("the end of the line");
    }
    const SourcePosition at = peek().at;
    if (accept("async")) {
      SyntaxNode refusal = make(Syntax::kUnsupported, at, "`async` is not supported; leave it out");
      if (!sees("def")) {
        if (!sees("for") && !sees("with")) unexpected("`def`");
        statement(refusal);
        return refusal;
      }
      decorators.push_back(std::move(refusal));
    }
    const bool is_class = accept("class");
    if (!is_class) expect("def");
    SyntaxNode node = make(is_class ? Syntax::kClass : Syntax::kFunction, at, name().text);
    skip_type_parameters();
    if (!is_class) {
      expect("(");
      attach(node, parameters(")"));
      if (accept("->")) expression();
    } else if (accept("(")) {
      arguments(node);
    }
    const bool was_in_loop = std::exchange(in_loop_, false);
    const bool was_in_function = std::exchange(in_function_, !is_class);
    attach(node, block());
    in_loop_ = was_in_loop;
    in_function_ = was_in_function;
    for (SyntaxNode& decorator : decorators) attach(node, std::move(decorator));
    return node;
  }

  /// An expression, and the assignment that an `as` after it makes.
  SyntaxNode bound_item() {
    SyntaxNode value = item();
    if (!accept("as")) return value;
    return make(Syntax::kAssign, value.at, "", expression(), std::move(value));
  }

  SyntaxNode attempt() {
    SyntaxNode node = make(Syntax::kUnsupported, take().at, kNoExceptions);
    attach(node, block());
    if (!sees("except") && !sees("finally")) unexpected("`except` or `finally`");
    while (accept("except") || accept("else") || accept("finally")) {
      for (bool more = !sees(":"); more; more = accept(",")) attach(node, bound_item());
      attach(node, block());
    }
    return node;
  }

  /// Whether the bracket ahead holds all the items of a `with`.
  bool sees_bracketed_items() const {
    std::size_t ahead = 1;
    for (int open = 1; sees("(") && open > 0; ++ahead) open += sees("(", ahead) - sees(")", ahead);
    return sees("(") && sees(":", ahead);
  }

  SyntaxNode with() {
    SyntaxNode node = make(Syntax::kUnsupported, take().at,
                           "`with` is not supported: a game can reach no file; write the values "
                           "into the script, or give them in `[params]`");
    const bool bracketed = sees_bracketed_items() && accept("(");
    for (bool more = true; more && !sees(")"); more = accept(",")) attach(node, bound_item());
    if (bracketed) expect(")");
    attach(node, block());
    return node;
  }

  SyntaxNode match() {
    SyntaxNode node = make(Syntax::kMatch, take().at);
    attach(node, items());
    expect(":");
    if (!accept(PythonToken::Kind::kNewline) || !accept(PythonToken::Kind::kIndent))
      unexpected("`case`");
    while (!accept(PythonToken::Kind::kDedent)) {
      if (!sees_word("case")) unexpected("`case`");
      SyntaxNode branch = make(Syntax::kCase, take().at);
      attach(branch, pattern());
      attach(branch, accept("if") ? item() : SyntaxNode());
      attach(branch, block());
      attach(node, std::move(branch));
    }
    return node;
  }

  SyntaxNode simple_statement() {
    const SourcePosition at = peek().at;
    if (accept("pass")) return make(Syntax::kPass, at);
    if (sees("break") || sees("continue")) {
      if (!in_loop_) fail(at, ticked(peek().text) + " stands outside of any loop");
      return make(take().text == "break" ? Syntax::kBreak : Syntax::kContinue, at);
    }
    if (accept("return")) {
      if (!in_function_) fail(at, "`return` stands outside of a function; put `def game():` above");
      return make(Syntax::kReturn, at, "", sees_expression() ? items() : make(Syntax::kNone, at));
    }
    if (accept("assert")) {
      SyntaxNode test = expression();
      return make(Syntax::kAssert, at, "", std::move(test),
                  accept(",") ? expression() : SyntaxNode());
    }
    if (accept("del")) return make(Syntax::kDelete, at, "", targets());
    if (accept("raise")) {
      SyntaxNode node = make(Syntax::kUnsupported, at, kNoExceptions);
      for (bool more = sees_expression(); more; more = accept("from")) attach(node, expression());
      return node;
    }
    if (sees("global") || sees("nonlocal")) {
      SyntaxNode node = make(take().text == "global" ? Syntax::kGlobal : Syntax::kNonlocal, at);
      for (bool more = true; more; more = accept(",")) attach(node, name());
      return node;
    }
    if (sees("import") || sees("from")) return import();
    if (sees_word("type") && peek(1).kind == PythonToken::Kind::kName) {
      next_ += 2;
      skip_type_parameters();
      expect("=");
      expression();
      return make(Syntax::kPass, at);
    }
    return assignment();
  }

  std::string dotted_name() {
    std::string path = name().text;
    while (accept(".")) path += "." + name().text;
    return path;
  }

  SyntaxNode import() {
    SyntaxNode node = make(Syntax::kImport, peek().at);
    std::string prefix;
    if (accept("from")) {
      while (sees(".") || sees("...")) prefix += take().text;
      if (!sees("import")) prefix += dotted_name() + ".";
    }
    expect("import");
    const bool bracketed = !prefix.empty() && accept("(");
    for (bool more = true; more && !sees(")"); more = accept(",")) {
      const SourcePosition at = peek().at;
      std::string path = accept("*") ? "*" : dotted_name();
      // `import a.b` binds `a`, but `import a.b as c` binds `a.b`.
      if (!sees("as")) path = path.substr(0, path.find('.'));
      const std::string bound = accept("as") ? name().text : path;
      attach(node, make(Syntax::kAlias, at, bound, make(Syntax::kText, at, prefix + path)));
    }
    if (bracketed) expect(")");
    return node;
  }

  SyntaxNode assignment() {
    const SourcePosition at = peek().at;
    if (sees("...") && peek(1).kind == PythonToken::Kind::kNewline)
      return make(Syntax::kPass, take().at);
    SyntaxNode first = items();
    if (accept(":")) {
      check_target(first);
      expression();
      if (!sees("=")) return make(Syntax::kPass, at);
    }
    const std::string& symbol = peek().text;
    if (peek().kind == PythonToken::Kind::kSymbol && symbol.size() > 1 && symbol.ends_with('=') &&
        symbol != ":=") {
      if (first.is(Syntax::kTuple) || first.is(Syntax::kList)) unexpected("`=`");
      check_target(first);
      take();
      return make(Syntax::kAugmented, at, symbol.substr(0, symbol.size() - 1), std::move(first),
                  items());
    }
    if (!sees("=")) return first;
    SyntaxNode node = make(Syntax::kAssign, at, "", std::move(first));
    while (accept("=")) {
      check_target(node.children.back());
      attach(node, items());
    }
    return node;
  }

  bool in_loop_ = false;
  bool in_function_ = false;
};

}  // namespace

SyntaxNode parse_module(std::string_view source, const Location& origin) {
  if (source.size() > kMaxScriptBytes) {
    throw InputError(origin, "the script is larger than the limit of {} MiB",
                     kMaxScriptBytes >> 20);
  }
  return StatementParser(tokenize(source, origin), origin).module();
}

}  // namespace oddsmith::script
